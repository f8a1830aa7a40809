package dev.tvec.spark;

import dev.tvec.Bool;
import dev.tvec.F32;
import dev.tvec.F64;
import dev.tvec.I16;
import dev.tvec.I32;
import dev.tvec.I64;
import dev.tvec.I8;
import dev.tvec.TVec;
import java.lang.reflect.Array;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;

/** The types that Spark and tvec share. An {@code Object} here is an array of the primitive. */
@SuppressWarnings("ImmutableEnumChecker") // Spark's primitive types are constants.
enum ColumnType {
  BOOLEAN(DataTypes.BooleanType, Bool.class, boolean.class),
  BYTE(DataTypes.ByteType, I8.class, byte.class),
  SHORT(DataTypes.ShortType, I16.class, short.class),
  INT(DataTypes.IntegerType, I32.class, int.class),
  LONG(DataTypes.LongType, I64.class, long.class),
  FLOAT(DataTypes.FloatType, F32.class, float.class),
  DOUBLE(DataTypes.DoubleType, F64.class, double.class);

  final DataType sql;
  private final Class<?> vector;
  private final Class<?> primitive;

  ColumnType(DataType sql, Class<?> vector, Class<?> primitive) {
    this.sql = sql;
    this.vector = vector;
    this.primitive = primitive;
  }

  static ColumnType of(StructField field) {
    for (ColumnType type : values()) {
      if (type.sql.equals(field.dataType())) {
        return type;
      }
    }
    throw new IllegalArgumentException(
        "column "
            + field.name()
            + " is "
            + field.dataType().simpleString()
            + "; cast it to boolean, tinyint, smallint, int, bigint, float or double");
  }

  static ColumnType of(TVec<?> value) {
    for (ColumnType type : values()) {
      if (type.vector.isInstance(value)) {
        return type;
      }
    }
    throw new IllegalArgumentException("a function must return vectors, not " + value);
  }

  Object newArray(int length) {
    return Array.newInstance(primitive, length);
  }

  TVec<?> wrap(Object array) {
    return switch (this) {
      case BOOLEAN -> Bool.wrap((boolean[]) array);
      case BYTE -> I8.wrap((byte[]) array);
      case SHORT -> I16.wrap((short[]) array);
      case INT -> I32.wrap((int[]) array);
      case LONG -> I64.wrap((long[]) array);
      case FLOAT -> F32.wrap((float[]) array);
      case DOUBLE -> F64.wrap((double[]) array);
    };
  }

  Object copyOut(TVec<?> value) {
    return switch (this) {
      case BOOLEAN -> ((Bool) value).copyOut();
      case BYTE -> ((I8) value).copyOut();
      case SHORT -> ((I16) value).copyOut();
      case INT -> ((I32) value).copyOut();
      case LONG -> ((I64) value).copyOut();
      case FLOAT -> ((F32) value).copyOut();
      case DOUBLE -> ((F64) value).copyOut();
    };
  }

  void read(InternalRow row, int field, Object array, int at) {
    switch (this) {
      case BOOLEAN -> ((boolean[]) array)[at] = row.getBoolean(field);
      case BYTE -> ((byte[]) array)[at] = row.getByte(field);
      case SHORT -> ((short[]) array)[at] = row.getShort(field);
      case INT -> ((int[]) array)[at] = row.getInt(field);
      case LONG -> ((long[]) array)[at] = row.getLong(field);
      case FLOAT -> ((float[]) array)[at] = row.getFloat(field);
      case DOUBLE -> ((double[]) array)[at] = row.getDouble(field);
    }
  }

  void write(Object array, int at, InternalRow row, int field) {
    switch (this) {
      case BOOLEAN -> row.setBoolean(field, ((boolean[]) array)[at]);
      case BYTE -> row.setByte(field, ((byte[]) array)[at]);
      case SHORT -> row.setShort(field, ((short[]) array)[at]);
      case INT -> row.setInt(field, ((int[]) array)[at]);
      case LONG -> row.setLong(field, ((long[]) array)[at]);
      case FLOAT -> row.setFloat(field, ((float[]) array)[at]);
      case DOUBLE -> row.setDouble(field, ((double[]) array)[at]);
    }
  }
}
