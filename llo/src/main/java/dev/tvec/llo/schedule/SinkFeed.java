package dev.tvec.llo.schedule;

import dev.tvec.llo.address.Cell;
import dev.tvec.llo.body.Piece;
import dev.tvec.llo.body.PieceBody;
import dev.tvec.llo.body.Wiring;
import dev.tvec.llo.call.Step;
import dev.tvec.llo.nest.Body;
import dev.tvec.llo.nest.CallSignature;
import dev.tvec.llo.nest.Nest;
import dev.tvec.llo.nest.Operand;
import dev.tvec.llo.nest.Sink;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a sink gets its values: from a piece in its own kernel, or else straight from its operands.
 */
record SinkFeed(List<Operand> operands, @Nullable Piece piece, int outermostLoop) {
  /** Makes a nest's sink. Its own operands start at {@code first}. */
  interface SinkMaker {
    Sink make(CallSignature signature, Body body, int first);
  }

  static SinkFeed of(List<Operand> operands) {
    return new SinkFeed(operands, null, -1);
  }

  /** Roughly its vector instructions. */
  int size() {
    return piece == null ? operands.size() : piece.size();
  }

  boolean isPlain() {
    return piece == null || piece.isPlain();
  }

  /** Its cells; bit {@code i} of {@code bordered} allows thin borders on axis {@code i}. */
  List<Cell> cells(long[] lengths, int bordered) {
    return Cell.of(lengths, Operand.accesses(operands), bordered);
  }

  /** As the body of a nest whose operands include its own from {@code first} on. */
  Body body(Setting setting, CallSignature signature, int first, Wiring wiring) {
    signature.note(piece == null ? ~operands.size() : operands.size());
    return piece == null
        ? new Body.Loads(first, operands.size())
        : new PieceBody(piece, signature, setting, outermostLoop, first, wiring);
  }

  /** One call of a nest with this body. */
  Step.Call call(
      Setting setting,
      CallSignature.Purpose purpose,
      Cell cell,
      Nest.Loops loops,
      List<Operand> own,
      SinkMaker maker) {
    CallSignature signature = new CallSignature(purpose);

    List<Operand> all = new ArrayList<>(operands);
    all.addAll(own);
    Nest nest = setting.nest(signature, cell, loops, all);
    Body body = body(setting, signature, 0, Wiring.PLAIN);
    return nest.call(setting.linker(), maker.make(signature, body, operands.size()));
  }
}
