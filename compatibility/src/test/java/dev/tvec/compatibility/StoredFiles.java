package dev.tvec.compatibility;

import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.Real;
import dev.tvec.TVec;
import dev.tvec.lib.MatrixMarket;
import dev.tvec.lib.Npy;
import dev.tvec.lib.Npy.Option;
import dev.tvec.lib.SparseMatrix;
import dev.tvec.lib.SparseMatrix.Form;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Writes a file of every form, and says what each holds without reading it. */
final class StoredFiles {
  private static final String COORDINATE = "coordinate-";

  private final Path folder;
  private final Map<String, String> contents = new TreeMap<>();

  private StoredFiles(Path folder) {
    this.folder = folder;
  }

  /** Returns, by each file's name, what {@link #read} must give. */
  static Map<String, String> write(Path folder) throws IOException {
    StoredFiles files = new StoredFiles(folder);
    files.writeNpy();
    files.writeMatrixMarket();
    return files.contents;
  }

  static String read(Path file) throws IOException {
    String name = file.getFileName().toString();
    if (name.endsWith(".npy")) {
      return Text.of(Npy.read(file));
    }
    String dense = Text.of(MatrixMarket.readDense(file));
    return name.startsWith(COORDINATE) ? dense + entries(MatrixMarket.read(file)) : dense;
  }

  private static F64 doubles() {
    double infinity = Double.POSITIVE_INFINITY;
    return F64.of(
        Math.PI,
        -0.0,
        0,
        Double.NaN,
        infinity,
        -infinity,
        Double.MIN_VALUE,
        -Double.MAX_VALUE,
        0.1,
        -1e-40,
        1e22,
        12_345_678);
  }

  private void writeNpy() throws IOException {
    // Bytes that all differ show a wrong order.
    I64 integers = I64.index(12).mul(0x9E37_79B9_7F4A_7C15L);
    List<TVec<?>> samples =
        List.of(
            integers.lt(0).reshape(2, 3, 2),
            integers.toI8().reshape(2, 3, 2),
            integers.toI16().reshape(2, 3, 2),
            integers.toI32().reshape(2, 3, 2),
            integers.reshape(2, 3, 2),
            doubles().toF32().reshape(2, 3, 2),
            doubles().reshape(2, 3, 2));
    for (TVec<?> sample : samples) {
      for (List<Option> options : everyChoiceOfOptions()) {
        npy(sample.getClass().getSimpleName(), sample, options);
      }
    }
    npy("rank0", F64.constant(Math.E), List.of());
    npy("flat", integers, List.of());
    npy("empty", F32.constant(0, 3, 0), List.of());
    npy("rank8", I32.index(24).reshape(2, 1, 3, 1, 1, 4, 1, 1), List.of(Option.FORTRAN_ORDER));
  }

  private static List<List<Option>> everyChoiceOfOptions() {
    List<List<Option>> choices =
        new ArrayList<>(List.of(List.of(), List.of(Option.VERSION_2), List.of(Option.VERSION_3)));
    for (Option option : List.of(Option.BIG_ENDIAN, Option.FORTRAN_ORDER)) {
      for (List<Option> without : List.copyOf(choices)) {
        List<Option> with = new ArrayList<>(without);
        with.add(option);
        choices.add(with);
      }
    }
    return choices;
  }

  private void npy(String stem, TVec<?> vector, List<Option> options) throws IOException {
    StringBuilder name = new StringBuilder(stem);
    options.forEach(option -> name.append('-').append(option));
    Npy.write(note(name + ".npy", Text.of(vector)), vector, options.toArray(Option[]::new));
  }

  private void writeMatrixMarket() throws IOException {
    array("f64", doubles().reshape(3, 4), 3, 4);
    array("f32", doubles().toF32().reshape(4, 3), 4, 3);
    array("column", doubles(), 12, 1);
    array("empty", F64.constant(0, 0, 3), 0, 3);
    // A lower triangle with an empty row and a stored zero.
    I32 rows = I32.of(0, 1, 3, 3, 3);
    I32 columns = I32.of(0, 0, 0, 1, 3);
    F64 values = F64.of(Math.PI, -1e-300, 0, Double.NEGATIVE_INFINITY, 1e22);
    SparseMatrix<F64> general = SparseMatrix.ofTriplets(4, 6, rows, columns, values);
    I32 offsets = I32.of(0, 1, 2, 2, 5);
    coordinate("csr", general);
    coordinate("csc", general.to(Form.CSC));
    coordinate("f32", SparseMatrix.ofTriplets(4, 6, rows, columns, values.toF32()));
    coordinate(
        "empty", SparseMatrix.ofTriplets(2, 3, I32.index(0), I32.index(0), F64.of(new double[0])));
    for (Form form : List.of(Form.SYMMETRIC_CSR, Form.SYMMETRIC_CSC)) {
      coordinate(form.name(), SparseMatrix.of(form, 4, 4, offsets, columns, values));
    }
  }

  private void array(String stem, Real<?> matrix, long rows, long columns) throws IOException {
    String content = Text.of(matrix.toF64().reshape(rows, columns));
    MatrixMarket.write(note("array-" + stem + ".mtx", content), matrix);
  }

  private void coordinate(String stem, SparseMatrix<?> matrix) throws IOException {
    String content = Text.of(matrix.toDense().toF64()) + entries(matrix.to(Form.CSR));
    MatrixMarket.write(note(COORDINATE + stem + ".mtx", content), matrix);
  }

  private static String entries(SparseMatrix<?> matrix) {
    return ", rows %s, columns %s, values %s"
        .formatted(
            Text.of(matrix.rowIndex()),
            Text.of(matrix.columnIndex()),
            Text.of(matrix.values().toF64()));
  }

  private Path note(String name, String content) {
    String plain = name.toLowerCase(Locale.ROOT).replace('_', '-');
    contents.put(plain, content);
    return folder.resolve(plain);
  }
}
