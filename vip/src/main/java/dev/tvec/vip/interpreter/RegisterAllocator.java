package dev.tvec.vip.interpreter;

import dev.tvec.spi.LaneType;
import dev.tvec.vip.interpreter.DecodedKernel.Action;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Hands out virtual registers, then maps them to a frame by linear scan. A working tile is reused
 * as soon as its value is dead, the latest freed first, so that few tiles cycle through the cache.
 * A step's result may share a tile with one of its operands.
 */
final class RegisterAllocator {
  private static final int UNIFORM = -1;

  private static final class Register {
    final int bank;
    int place = Decoded.NONE;
    int born = Decoded.NONE;
    int lastUse;

    Register(int bank) {
      this.bank = bank;
    }

    boolean isWorkingTile() {
      return bank != UNIFORM && bank < RegisterFile.KINDS;
    }
  }

  private final List<Register> registers = new ArrayList<>();
  private final List<ArrayDeque<Integer>> free = new ArrayList<>();
  private final Map<Integer, Integer> spares = new HashMap<>();
  private final RegisterFile.Needs needs = new RegisterFile.Needs();

  RegisterAllocator() {
    for (int kind = 0; kind < RegisterFile.KINDS; kind++) {
      free.add(new ArrayDeque<>());
    }
  }

  int uniform() {
    return add(UNIFORM);
  }

  /** A uniform register. These take the first places, in the order of the calls. */
  int constant() {
    int register = uniform();
    registers.get(register).place = needs.uniforms++;
    return register;
  }

  int tile(LaneType type) {
    return add(RegisterFile.kind(type));
  }

  /** The {@code number}th tile of this type's broadcast bank. */
  int broadcastTile(LaneType type, int number) {
    int bank = RegisterFile.KINDS + RegisterFile.kind(type);
    int register = add(bank);
    registers.get(register).place = number * RegisterFile.BANKS + bank;
    needs.tiles[bank] = Math.max(needs.tiles[bank], number + 1);
    return register;
  }

  /** One of the tiles of a type that hold nothing from one step to the next. */
  int spare(LaneType type, int number) {
    int bank = RegisterFile.kind(type);
    int key = number * RegisterFile.KINDS + bank;
    if (!spares.containsKey(key)) {
      spares.put(key, needs.tiles[bank]++ * RegisterFile.BANKS + bank);
    }
    // Not of a working bank, so that it is never freed.
    int register = add(UNIFORM);
    registers.get(register).place = Objects.requireNonNull(spares.get(key));
    return register;
  }

  private int add(int bank) {
    registers.add(new Register(bank));
    return registers.size() - 1;
  }

  /** Replaces the virtual registers in the steps with their places. */
  RegisterFile.Needs allocate(List<Decoded> steps) {
    findLifetimes(steps);
    List<List<Register>> deaths = new ArrayList<>();
    for (int index = 0; index <= steps.size(); index++) {
      deaths.add(new ArrayList<>());
    }
    for (Register register : registers) {
      if (register.isWorkingTile() && register.born != Decoded.NONE) {
        deaths.get(Math.max(register.lastUse, register.born + 1)).add(register);
      }
    }
    for (int index = 0; index < steps.size(); index++) {
      for (Register dead : deaths.get(index)) {
        free.get(dead.bank).push(dead.place);
      }
      Decoded step = steps.get(index);
      step.first = place(step.first);
      step.second = place(step.second);
      step.third = place(step.third);
      step.fourth = place(step.fourth);
      step.fifth = place(step.fifth);
      step.sixth = place(step.sixth);
      step.result = place(step.result);
    }
    return needs;
  }

  private int place(int virtual) {
    if (virtual == Decoded.NONE) {
      return Decoded.NONE;
    }
    Register register = registers.get(virtual);
    if (register.place == Decoded.NONE) {
      int bank = register.bank;
      if (bank == UNIFORM) {
        register.place = needs.uniforms++;
      } else if (free.get(bank).isEmpty()) {
        register.place = needs.tiles[bank]++ * RegisterFile.BANKS + bank;
      } else {
        register.place = free.get(bank).pop();
      }
    }
    return register.place;
  }

  private void findLifetimes(List<Decoded> steps) {
    ArrayDeque<Integer> loopStarts = new ArrayDeque<>();
    for (int index = 0; index < steps.size(); index++) {
      Decoded step = steps.get(index);
      touch(step.first, index);
      touch(step.second, index);
      touch(step.third, index);
      touch(step.fourth, index);
      touch(step.fifth, index);
      touch(step.sixth, index);
      touch(step.result, index);
      if (step.action == Action.ENTER_LOOP) {
        loopStarts.push(index);
      } else if (step.action == Action.NEXT_ROUND || step.action == Action.NEXT_ROUND_IF) {
        // What enters a loop is needed again in its next round.
        int start = loopStarts.pop();
        for (Register register : registers) {
          if (register.born < start && register.lastUse > start) {
            register.lastUse = index;
          }
        }
      }
    }
  }

  private void touch(int virtual, int index) {
    if (virtual != Decoded.NONE) {
      Register register = registers.get(virtual);
      register.lastUse = index;
      if (register.born == Decoded.NONE) {
        register.born = index;
      }
    }
  }
}
