package dev.tvec.opencl;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tvec.mm.Storage;
import dev.tvec.spi.Kernel;
import dev.tvec.spi.LaneType;
import dev.tvec.vip.device.Device;
import dev.tvec.vip.device.DeviceFailure;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One OpenCL device, with one queue that runs in order. */
final class OpenClDevice implements Device {
  // The numbers of OpenCL's questions.
  private static final int TYPE = 0x1000;
  private static final int LARGEST_BLOCK = 0x1010;
  private static final int SINGLES = 0x101B;
  private static final int MEMORY = 0x101F;
  private static final int NAME = 0x102B;
  private static final int DOUBLES = 0x1032;
  private static final int BUILD_LOG = 0x1183;
  private static final int LARGEST_GROUP = 0x11B0;

  private static final long GPU = 1 << 2;
  private static final long READ_AND_WRITE = 1;
  private static final int BLOCKING = 1;

  /** The items of a work group. Some drivers compile a kernel again for each size. */
  private static final long GROUP = 128;

  /**
   * A transfer goes through native memory in pieces of so many bytes, since a heap array may move.
   */
  private static final long PIECE = 1 << 22;

  /**
   * After so many launches it waits for them, which bounds the queue and the delay of an interrupt.
   */
  private static final int MOST_QUEUED = 128;

  private static final Cleaner CLEANER = Cleaner.create();

  private record Buffer(MemorySegment handle) implements Block {}

  private record Entry(MemorySegment handle, long group) implements Built {}

  private record Session(MemorySegment context, MemorySegment queue, MemorySegment staging) {}

  private final OpenCl library;
  private final MemorySegment id;
  private final String name;
  private final long bytes;
  private final RealSupport reals;
  private @Nullable Session session;
  private boolean closed;
  private int queued;

  OpenClDevice(OpenCl library, MemorySegment id) {
    this.library = library;
    this.id = id;
    this.name = library.ask("clGetDeviceInfo", id, NAME).getString(0).strip();
    this.bytes = number(MEMORY);
    this.reals = new RealSupport(number(SINGLES), number(DOUBLES));
  }

  private long number(int question) {
    return library.ask("clGetDeviceInfo", id, question).get(JAVA_LONG, 0);
  }

  private synchronized Session session() {
    if (closed) {
      throw new DeviceFailure(name + " is closed", false);
    } else if (session == null) {
      Arena arena = Arena.ofAuto();
      MemorySegment context =
          library.create("clCreateContext", NULL, 1, arena.allocateFrom(ADDRESS, id), NULL, NULL);
      session =
          new Session(
              context,
              library.create("clCreateCommandQueue", context, id, 0L),
              arena.allocate(PIECE, Long.BYTES));
    }
    return session;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public boolean isGpu() {
    return (number(TYPE) & GPU) != 0;
  }

  @Override
  public long bytes() {
    return bytes;
  }

  @Override
  public long largestBlock() {
    return number(LARGEST_BLOCK);
  }

  @Override
  public @Nullable String obstacle(LaneType type) {
    return reals.obstacle(type);
  }

  @Override
  public synchronized Block allocate(long size) {
    return new Buffer(
        library.create("clCreateBuffer", session().context(), READ_AND_WRITE, size, NULL));
  }

  @Override
  public void free(Block block) {
    // A device that is lost may refuse, and then there is nothing left to free.
    library.status("clReleaseMemObject", ((Buffer) block).handle());
  }

  @Override
  public void upload(Storage from, Block to) {
    transfer(from, (Buffer) to, true);
  }

  @Override
  public void download(Block from, Storage to) {
    transfer(to, (Buffer) from, false);
  }

  private synchronized void transfer(Storage host, Buffer buffer, boolean up) {
    Session open = session();
    Storage staging = Storage.ofSegment(host.type(), open.staging());
    long size = host.type().bytes();
    for (long at = 0; at < host.length(); at += staging.length()) {
      long count = Math.min(staging.length(), host.length() - at);
      if (up) {
        host.copyTo(at, staging, 0, count);
      }
      library.call(
          up ? "clEnqueueWriteBuffer" : "clEnqueueReadBuffer",
          open.queue(),
          buffer.handle(),
          BLOCKING,
          at * size,
          count * size,
          open.staging(),
          0,
          NULL,
          NULL);
      if (!up) {
        staging.copyTo(0, host, at, count);
      }
    }
  }

  /** It holds no lock while the compiler runs, so that launches go on. */
  @Override
  public Built build(Kernel kernel, Consumer<String> listing) {
    String source = OpenClPrinter.print(kernel);
    listing.accept(source);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment program;
      synchronized (this) {
        program =
            library.create(
                "clCreateProgramWithSource",
                session().context(),
                1,
                arena.allocateFrom(ADDRESS, arena.allocateFrom(source)),
                NULL);
      }
      try {
        if (library.status(
                "clBuildProgram", program, 0, NULL, arena.allocateFrom(reals.options()), NULL, NULL)
            != 0) {
          String log = library.ask("clGetProgramBuildInfo", program, id, BUILD_LOG).getString(0);
          throw new DeviceFailure(
              name + " could not build the kernel '" + kernel.name() + "': " + log.strip(), false);
        }
        MemorySegment handle =
            library.create("clCreateKernel", program, arena.allocateFrom(OpenClPrinter.ENTRY));
        Entry entry =
            new Entry(
                handle,
                Math.min(
                    GROUP,
                    library
                        .ask("clGetKernelWorkGroupInfo", handle, id, LARGEST_GROUP)
                        .get(JAVA_LONG, 0)));
        OpenCl releaser = library;
        CLEANER.register(entry, () -> releaser.status("clReleaseKernel", handle));
        return entry;
      } finally {
        library.status("clReleaseProgram", program);
      }
    }
  }

  @Override
  public synchronized void launch(Built kernel, Block[] buffers, long[] scalars, int items) {
    Session open = session();
    Entry entry = (Entry) kernel;
    MemorySegment word = open.staging();
    for (int i = 0; i < buffers.length + scalars.length; i++) {
      int scalar = i - buffers.length;
      // In place of an item's number, the kernel is told how many there are.
      word.set(
          JAVA_LONG,
          0,
          scalar < 0
              ? ((Buffer) buffers[i]).handle().address()
              : scalar == 0 ? items : scalars[scalar]);
      library.call("clSetKernelArg", entry.handle(), i, JAVA_LONG.byteSize(), word);
    }
    word.setAtIndex(JAVA_LONG, 0, Math.ceilDiv(items, entry.group()) * entry.group());
    word.setAtIndex(JAVA_LONG, 1, entry.group());
    try {
      library.call(
          "clEnqueueNDRangeKernel",
          open.queue(),
          entry.handle(),
          1,
          NULL,
          word,
          word.asSlice(Long.BYTES),
          0,
          NULL,
          NULL);
    } finally {
      Reference.reachabilityFence(entry);
    }
    if (++queued == MOST_QUEUED) {
      finish();
    }
  }

  @Override
  public synchronized long finish() {
    queued = 0;
    library.call("clFinish", session().queue());
    return System.nanoTime();
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (session != null) {
      library.status("clFinish", session.queue());
      library.status("clReleaseCommandQueue", session.queue());
      library.status("clReleaseContext", session.context());
      session = null;
    }
  }
}
