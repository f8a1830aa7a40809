package dev.tvec.ir;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * What an engine last worked out for an operation. It is held weakly, so that a graph does not keep
 * a closed engine's code. Thread-safe.
 */
public final class Memo {
  private volatile @Nullable WeakReference<Object> latest;

  /** Null unless something of that class is still here. */
  public <T> @Nullable T recall(Class<T> type) {
    WeakReference<Object> reference = latest;
    Object value = reference == null ? null : reference.get();
    return type.isInstance(value) ? type.cast(value) : null;
  }

  public void remember(Object value) {
    latest = new WeakReference<>(value);
  }
}
