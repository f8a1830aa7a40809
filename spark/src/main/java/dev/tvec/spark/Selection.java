package dev.tvec.spark;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.StructType;

/** The columns that a function reads, and how many rows it gets at a time. */
record Selection(List<Input> inputs, int batchRows) implements Serializable {
  record Input(String name, int field, ColumnType type) implements Serializable {}

  static Selection of(StructType schema, List<String> names, int batchRows) {
    return new Selection(names.stream().map(name -> input(schema, name)).toList(), batchRows);
  }

  private static Input input(StructType schema, String name) {
    List<String> all = Arrays.asList(schema.fieldNames());
    int field = all.indexOf(name);
    if (field < 0 || field != all.lastIndexOf(name)) {
      throw new IllegalArgumentException(
          "there must be exactly one column " + name + " among " + all);
    }
    return new Input(name, field, ColumnType.of(schema.fields()[field]));
  }

  List<String> names() {
    return inputs.stream().map(Input::name).toList();
  }

  /** The same columns, at these places of a row. */
  Selection at(List<Integer> fields) {
    List<Input> moved = new ArrayList<>();
    for (Input input : inputs) {
      moved.add(new Input(input.name(), fields.get(moved.size()), input.type()));
    }
    return new Selection(List.copyOf(moved), batchRows);
  }
}
