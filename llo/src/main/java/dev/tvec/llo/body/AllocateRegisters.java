package dev.tvec.llo.body;

import dev.tvec.mm.ElementType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Linear scan, so that a tile's scratch stays in the first-level cache. No part writes a register
 * that it reads. Needs {@link Partition}.
 */
final class AllocateRegisters {
  /** The first and the last part that touch each place, in order of the first. */
  private final Map<Place, int[]> lives = new LinkedHashMap<>();

  private int now;

  private AllocateRegisters() {}

  /** Numbers the registers from {@code first}, and returns their types. */
  static List<ElementType> run(List<Part> parts, int first) {
    AllocateRegisters allocation = new AllocateRegisters();
    allocation.visit(parts);
    List<ElementType> types = new ArrayList<>();
    List<Integer> busyUntil = new ArrayList<>();
    for (Map.Entry<Place, int[]> entry : allocation.lives.entrySet()) {
      Place place = entry.getKey();
      int[] life = entry.getValue();
      int free = 0;
      while (free < types.size()
          && (types.get(free) != place.type() || busyUntil.get(free) >= life[0])) {
        free++;
      }
      if (free == types.size()) {
        types.add(place.type());
        busyUntil.add(0);
      }
      busyUntil.set(free, life[1]);
      place.index = first + free;
    }
    return types;
  }

  private void visit(List<Part> parts) {
    for (Part part : parts) {
      now++;
      if (part instanceof Piece piece) {
        for (Place place : piece.places()) {
          touch(place);
        }
      } else {
        visitOther(part);
      }
    }
  }

  /** Apart, so that a plan of kernels alone never links the switch. */
  private void visitOther(Part part) {
    switch (part) {
      case Piece _ -> throw new AssertionError("a piece is visited by itself");
      case Part.LookUp lookUp -> {
        touch(lookUp.indices());
        touch(lookUp.target());
      }
      case Part.Draw draw -> {
        draw.key().forEach(this::touch);
        touch(draw.target());
      }
      case Part.Loop loop -> {
        int start = now;
        touch(loop.times());
        touch(loop.active());
        loop.states().forEach(this::touch);
        loop.next().forEach(this::touch);
        visit(loop.body());
        for (int[] life : lives.values()) {
          // The next round reads again what this one read from outside.
          life[1] = life[0] <= start && life[1] >= start ? now : life[1];
        }
      }
    }
  }

  private void touch(@Nullable Place place) {
    if (place != null && !(place instanceof Stream)) {
      int[] life = lives.get(place);
      if (life == null) {
        lives.put(place, new int[] {now, now});
      } else {
        life[1] = now;
      }
    }
  }
}
