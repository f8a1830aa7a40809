package dev.tvec.llo.nest;

import dev.tvec.llo.call.Argument;
import dev.tvec.llo.call.Argument.Source;
import dev.tvec.spi.LaneType;
import dev.tvec.spi.Opcode;
import dev.tvec.spi.Value;
import dev.tvec.vip.KernelBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.BiFunction;

/**
 * The loop that a person would write: over segments, and within each over its elements in order.
 * Several stages share it, each with its totals in registers. Axis 0 of its grid has the elements,
 * and axis 1 the segments.
 *
 * <p>Plain arithmetic may run in <i>groups</i> of lanes that overrun the segment's end, so that no
 * branch depends on the length of a segment that fits one. A reduction masks what is too much, and
 * what is stored there the next segments overwrite. Near the ends of the box it goes element by
 * element.
 */
public final class SegmentLoop implements Sink {
  /** A reduction takes a shorter segment in this loop, and a longer one as a flat vector. */
  public static final int SHORT = 96;

  /**
   * The elements that a scan takes in sequence. Each such leaf has a carry from those before it.
   */
  public static final int LEAF = 4096;

  /** The lanes of a reduction in groups, and so the scratch that it needs for each component. */
  public static final int WAYS = SegmentTotal.WAYS;

  /** What it runs. In one kernel, C2 would leave each kind of segment too few registers. */
  public enum Takes {
    SHORT,
    LONG,
    ALL,
    /** The elements that lie in axis 2 of the box. */
    RANGE,
    /** The short segments that the ends of that range cut. */
    CUT
  }

  private final CallSignature signature;
  private final SegmentWires wires;
  private final Takes takes;
  private final int shortest;
  private final int[] range;
  private final List<Body> bodies = new ArrayList<>();
  private final List<SegmentLink> links = new ArrayList<>();
  private final List<Folder> folders = new ArrayList<>();
  private final StringJoiner name = new StringJoiner(", ");
  private int flag = -1;
  private int group;
  private int step;

  public SegmentLoop(CallSignature signature, SegmentWires wires, Takes takes) {
    this.signature = signature;
    this.wires = wires;
    this.takes = takes;
    signature.note(takes.ordinal());
    this.shortest = shortestLong(signature, takes == Takes.LONG);
    this.range =
        takes != Takes.RANGE && takes != Takes.CUT
            ? new int[0]
            : new int[] {
              signature.low(0),
              signature.scalar(LaneType.I64, 0, 3, Argument.of(Source.LOW, 2)),
              signature.scalar(LaneType.I64, 56, 63, Argument.of(Source.HIGH, 2))
            };
  }

  /** An argument, so that the segments of sample calls are of both kinds. */
  static int shortestLong(CallSignature signature, boolean mostlyLong) {
    return signature.scalar(
        LaneType.I64, mostlyLong ? 12 : 48, mostlyLong ? 24 : 56, Argument.fixed(SHORT));
  }

  /** Whether a reduction may run in groups. */
  public static boolean suitsGroups(Fold fold) {
    return SegmentTotal.suitsLanes(fold);
  }

  /** Has it say in that operand whether it left anything undone: a long segment, or a cut one. */
  public void flagIn(int operand) {
    signature.note(operand);
    flag = operand;
  }

  /**
   * Has it run in groups of this many. It must take all segments for maps, or the short for
   * reductions.
   */
  public void inGroupsOf(int elements) {
    group = elements;
    // C2 would spend more on unrolling a loop with a known step than its few rounds take.
    step = signature.integer(elements, elements, Argument.fixed(elements));
  }

  /** Adds a body whose stores are all that matters. */
  public void map(Body body) {
    add(body, "map ".concat(body.label()), (_, _, none, _) -> none);
  }

  /** Adds a reduction, whose results are right for whole short segments only. */
  public void reduce(Body body, Fold fold, int results) {
    Folder folder = folder(fold);
    add(body, folder.name("reduce", body), new SegmentTotal(folder, results));
  }

  /** Adds a scan, with the parameters of {@link SegmentScan}. */
  public void scan(Body body, Fold fold, int results, List<Integer> buffers, boolean continues) {
    Folder folder = folder(fold);
    signature.note(continues);
    boolean cut = takes == Takes.LONG;
    add(
        body,
        folder.name("scan", body),
        new SegmentScan(folder, wires, results, buffers, cut, cut && continues));
  }

  /** Adds a reduction by key. */
  public void bin(Body body, Bins bins) {
    folders.add(bins.folder);
    wires.checkKeysBy(bins);
    add(
        body,
        bins.folder.name("reduce by key", body),
        (nest, _, none, element) -> {
          bins.add(nest, element);
          return none;
        });
  }

  private Folder folder(Fold fold) {
    folders.add(new Folder(fold, signature));
    return folders.getLast();
  }

  private void add(Body body, String what, SegmentLink link) {
    signature.note(folders.size());
    bodies.add(body);
    links.add(link);
    name.add(what.strip());
  }

  /** An end of the range, as an {@code I64} position in the box. */
  private Value bound(NestWriter nest, int end) {
    KernelBuilder builder = nest.builder();
    return builder.convert(
        Segment.within(nest, builder.subtract(nest.scalar(range[1 + end]), nest.scalar(range[0]))),
        LaneType.I64);
  }

  private Value isCut(NestWriter nest, Value start, Value end) {
    KernelBuilder builder = nest.builder();
    return builder.compute(
        Opcode.OR,
        builder.compute(Opcode.LT, start, bound(nest, 0)),
        builder.compute(Opcode.GT, end, bound(nest, 1)));
  }

  @Override
  public String write(NestWriter nest) {
    KernelBuilder builder = nest.builder();
    builder.expectDeadCode();
    folders.forEach(folder -> folder.open(nest));
    if (flag >= 0) {
      nest.storeFirst(
          flag,
          takes == Takes.RANGE
              ? isCut(
                  nest,
                  builder.constant(LaneType.I64, 0),
                  builder.convert(nest.count(), LaneType.I64))
              : builder.constant(LaneType.BOOL, 0));
    }
    nest.rows(() -> segment(nest, wires.enter(nest, takes == Takes.LONG || takes == Takes.ALL)));
    return takes.name().toLowerCase(Locale.ROOT)
        + (group > 0 ? " segments in lanes: " : " segments: ")
        + name;
  }

  private void segment(NestWriter nest, Segment segment) {
    KernelBuilder builder = nest.builder();
    Value isLong = builder.compute(Opcode.GE, segment.length(), nest.scalar(shortest));
    if (flag >= 0) {
      builder.when(isLong, () -> nest.storeFirst(flag, builder.constant(LaneType.BOOL, 1)));
    }
    Value isShort = builder.compute(Opcode.LT, segment.length(), nest.scalar(shortest));
    switch (takes) {
      case SHORT -> builder.when(isShort, () -> reduceShort(nest, segment));
      case LONG ->
          builder.when(isLong, () -> elements(nest, segment, segment.from(), segment.to()));
      case ALL -> mapInGroups(nest, segment);
      case RANGE -> {
        Segment part = segment.between(nest, bound(nest, 0), bound(nest, 1));
        elements(nest, segment, part.from(), part.to());
      }
      case CUT ->
          builder.when(
              builder.compute(Opcode.AND, isShort, isCut(nest, segment.start(), segment.end())),
              () -> reduceShort(nest, segment));
    }
  }

  private List<Value> element(NestWriter nest, int link) {

    return bodies.get(link).write(nest).getFirst();
  }

  private void elements(NestWriter nest, Segment segment, Value from, Value to) {
    List<Value> initial = new ArrayList<>();
    int[] starts = new int[links.size() + 1];
    for (int i = 0; i < links.size(); i++) {
      initial.addAll(links.get(i).start(nest, segment));
      starts[i + 1] = initial.size();
    }
    List<Value> last =
        nest.along(
            from,
            to,
            initial,
            variables -> {
              wires.moveOn(null);
              List<Value> next = new ArrayList<>();
              for (int i = 0; i < links.size(); i++) {
                next.addAll(
                    links
                        .get(i)
                        .next(
                            nest,
                            segment,
                            variables.subList(starts[i], starts[i + 1]),
                            element(nest, i)));
              }
              return next;
            });
    for (int i = 0; i < links.size(); i++) {
      links.get(i).finish(nest, segment, last.subList(starts[i], starts[i + 1]));
    }
  }

  /** The last position at which a group may start. */
  private Value lastGroup(NestWriter nest) {
    return nest.builder().subtract(nest.builder().add(nest.count(), -group), wires.reach(nest));
  }

  /** Runs the first group from {@code from}, and more while they start before {@code to}. */
  private List<Value> groups(
      NestWriter nest,
      Value from,
      Value to,
      List<Value> initial,
      BiFunction<Value, List<Value>, List<Value>> body) {
    KernelBuilder builder = nest.builder();
    return builder.repeatWhile(
        nest.zero(),
        builder.integer(Integer.MAX_VALUE),
        initial,
        (round, variables) -> {
          Value first = builder.add(from, builder.multiply(round, nest.scalar(step)));
          return new KernelBuilder.Round(
              body.apply(first, variables),
              builder.compute(Opcode.LT, builder.add(first, group), to));
        });
  }

  private void reduceShort(NestWriter nest, Segment segment) {
    KernelBuilder builder = nest.builder();
    Runnable singly = () -> elements(nest, segment, segment.from(), segment.to());
    if (group == 0) {
      singly.run();
      return;
    }
    Value room =
        nest.min(
            builder.subtract(segment.from(), wires.reach(nest)),
            builder.subtract(lastGroup(nest), segment.to()));
    builder.when(
        builder.compute(Opcode.GE, room, nest.zero()), () -> reduceInGroups(nest, segment));
    builder.when(builder.compute(Opcode.LT, room, nest.zero()), singly);
  }

  private void reduceInGroups(NestWriter nest, Segment segment) {
    KernelBuilder builder = nest.builder();
    List<SegmentTotal> totals = links.stream().map(SegmentTotal.class::cast).toList();
    List<Value> identity =
        totals.stream().flatMap(total -> total.folder.identity().stream()).toList();
    nest.lanes(
        null,
        builder.integer(WAYS),
        false,
        () -> {
          List<Value> last =
              groups(
                  nest,
                  segment.from(),
                  segment.to(),
                  identity,
                  (first, variables) -> {
                    List<Value> reached = variables;
                    for (int at = 0; at < group; at += WAYS) {
                      List<Value> before = reached;
                      LaneGroup lanes = new LaneGroup(builder, first, at);
                      wires.moveOn(lanes);
                      reached =
                          nest.atLane(
                              builder.add(first, at),
                              () -> {
                                List<Value> next = new ArrayList<>();
                                for (int i = 0; i < totals.size(); i++) {
                                  Folder folder = totals.get(i).folder;
                                  List<Value> element = element(nest, i);
                                  Value inside =
                                      lanes.isBefore(segment.to(), element.getFirst().type());
                                  next.addAll(
                                      folder.combine(
                                          before.subList(next.size(), next.size() + folder.width),
                                          folder.select(inside, element, folder.identity())));
                                }
                                return next;
                              });
                    }
                    return reached;
                  });
          for (int i = 0, at = 0; i < totals.size(); at += totals.get(i++).folder.width) {
            totals.get(i).leave(last.subList(at, at + totals.get(i).folder.width));
          }
        });
    totals.forEach(SegmentTotal::gather);
  }

  private void mapInGroups(NestWriter nest, Segment segment) {
    KernelBuilder builder = nest.builder();
    Value from = nest.min(nest.max(segment.from(), wires.reach(nest)), segment.to());
    Value to = nest.min(segment.to(), builder.add(lastGroup(nest), 1));
    builder.when(
        builder.compute(Opcode.LT, segment.from(), wires.reach(nest)),
        () -> elements(nest, segment, segment.from(), from));
    builder.when(
        builder.compute(Opcode.LT, from, to),
        () ->
            groups(
                nest,
                from,
                to,
                List.of(),
                (first, none) -> {
                  wires.moveOn(new LaneGroup(builder, first, 0));
                  nest.lanes(first, builder.integer(group), false, () -> element(nest, 0));
                  return none;
                }));
    builder.when(
        builder.compute(Opcode.LT, to, segment.to()),
        () -> elements(nest, segment, nest.max(from, to), segment.to()));
  }
}
