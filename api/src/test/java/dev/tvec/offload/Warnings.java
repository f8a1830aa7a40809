package dev.tvec.offload;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Collects what tvec logs about devices, until it is closed. */
final class Warnings extends Handler implements AutoCloseable {
  final List<String> messages = new CopyOnWriteArrayList<>();
  private final Logger logger = Logger.getLogger("dev.tvec");

  Warnings() {
    logger.addHandler(this);
  }

  @Override
  public void publish(LogRecord record) {
    if (record.getMessage().contains("device")) {
      messages.add(record.getMessage());
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {
    logger.removeHandler(this);
  }
}
