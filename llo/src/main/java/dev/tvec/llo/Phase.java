package dev.tvec.llo;

import dev.tvec.hlo.Stage;
import java.util.List;

/**
 * A lowered stage.
 *
 * @param ports the streams that feed its consumers: their values in order, and then any keys
 * @param readWhole the buffers that it reads other than through streams
 * @param written the buffers that it writes
 */
public record Phase(
    Stage stage,
    Region region,
    List<Stream> ports,
    List<Integer> readWhole,
    List<Integer> written) {}
