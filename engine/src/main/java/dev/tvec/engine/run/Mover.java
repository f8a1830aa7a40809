package dev.tvec.engine.run;

import static java.util.Objects.requireNonNull;

import dev.tvec.llo.call.Box;
import dev.tvec.llo.call.Step;
import dev.tvec.llo.call.Step.Far;
import dev.tvec.mm.BufferPool;
import dev.tvec.mm.Storage;
import dev.tvec.vip.random.RandomKernels;

/** Carries out a {@link Step.Transfer}, one rectangle at a time. */
final class Mover {
  /** The most positions of a random stream that are drawn in order to pick some of them. */
  private static final int LONGEST_SPAN = 8192;

  private final Frame frame;
  private final Run run;

  Mover(Frame frame, Run run) {
    this.frame = frame;
    this.run = run;
  }

  void transfer(Step.Transfer transfer, Box box) {
    planes(
        transfer,
        box,
        0,
        frame.address(transfer.there(), box),
        frame.address(transfer.here(), box));
  }

  private void planes(Step.Transfer transfer, Box box, int depth, long there, long here) {
    int[] axes = transfer.axes();
    long[] far = transfer.there().strides();
    long[] near = transfer.here().strides();
    if (depth < axes.length - 2) {
      int axis = axes[depth];
      for (long i = 0; i < box.extent(axis); i++) {
        planes(transfer, box, depth + 1, there + i * far[axis], here + i * near[axis]);
      }
      return;
    }
    int lanes = axes.length < 1 ? -1 : axes[axes.length - 1];
    int rows = axes.length < 2 ? -1 : axes[axes.length - 2];
    Rectangle it =
        new Rectangle(
            there,
            rows < 0 ? 0 : far[rows],
            lanes < 0 ? 1 : far[lanes],
            (int) here,
            rows < 0 ? 0 : (int) near[rows],
            rows < 0 ? 1 : (int) box.extent(rows),
            lanes < 0 ? 1 : (int) box.extent(lanes));

    // The commonest are tested first, so that a short program never links the switch.
    int array = transfer.near();
    if (transfer.far() instanceof Far.Read(int buffer)) {
      move(transfer.far(), it, buffer, array, array);
    } else if (transfer.far() instanceof Far.Write(int buffer)) {
      move(transfer.far(), it, buffer, array, array);
    } else {
      switch (transfer.far()) {
        case Far.Read _, Far.Write _ -> throw new AssertionError(transfer);
        case Far.Gather gather -> move(gather, it, gather.buffer(), array, gather.indices());
        case Far.Scatter scatter -> move(scatter, it, scatter.buffer(), array, scatter.indices());
        case Far.Draw draw -> {
          run.spoilTape();
          draw(draw, it, frame.array(array));
        }
      }
    }
  }

  private void move(Far way, Rectangle it, int far, int near, int indices) {
    Storage storage = frame.storage(far);
    TapeRecorder recorder = run.recorder;
    if (recorder != null) {
      recorder.add(
          it.asCall(way, storage.type(), (int) storage.length()),
          new int[] {far, near, indices},
          frame);
    }
    it.move(way, storage, frame.array(near), frame.array(indices));
  }

  /** Draws all that lies between a rectangle's positions, or halves it if that is too much. */
  private void draw(Far.Draw draw, Rectangle it, Object array) {
    long down = (it.rows() - 1) * it.rowStride();
    long across = (it.count() - 1) * it.stride();
    long least = it.there() + Math.min(down, 0) + Math.min(across, 0);
    long start = least - least % RandomKernels.blockLength(draw.distribution());
    long length = least - start + Math.abs(down) + Math.abs(across) + 1;
    boolean inOrder =
        across == it.count() - 1
            && (it.rows() == 1 || (it.rowStride() == it.count() && it.pitch() == it.count()));
    if (inOrder && start == it.there() && it.here() == 0) {
      generate(draw, start, (int) length, array);
    } else if (length <= LONGEST_SPAN) {
      BufferPool pool = run.resources.pool();
      Storage span = pool.take(draw.distribution().type(), LONGEST_SPAN);
      try {
        generate(draw, start, (int) length, requireNonNull(span.array()));
        span.read(
            it.there() - start,
            it.rowStride(),
            it.stride(),
            array,
            it.here(),
            it.pitch(),
            it.rows(),
            it.count());
      } finally {
        pool.give(span);
      }
    } else if (Math.abs(down) > Math.abs(across)) {
      draw(draw, it.part(0, it.rows() / 2, 0, it.count()), array);
      draw(draw, it.part(it.rows() / 2, it.rows() - it.rows() / 2, 0, it.count()), array);
    } else {
      draw(draw, it.part(0, it.rows(), 0, it.count() / 2), array);
      draw(draw, it.part(0, it.rows(), it.count() / 2, it.count() - it.count() / 2), array);
    }
  }

  /** Writes whole blocks of the stream, from the start of {@code into}. */
  private void generate(Far.Draw draw, long start, int length, Object into) {
    int block = RandomKernels.blockLength(draw.distribution());
    Object[] buffers = frame.buffers(1);
    long[] scalars = frame.scalars(5);
    buffers[0] = into;
    for (int i = 0; i < draw.key().length; i++) {
      scalars[i] = frame.storage(draw.key()[i]).get(0);
    }
    scalars[3] = start / block;
    scalars[4] = Math.ceilDiv(length, block);
    draw.kernel().run(buffers, scalars, scalars[4] * block);
  }
}
