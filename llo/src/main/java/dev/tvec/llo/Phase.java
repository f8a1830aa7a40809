package dev.tvec.llo;

import dev.tvec.hlo.Stage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A lowered stage.
 *
 * @param ports the streams that feed its consumers: their values in order, and then any keys
 * @param producer the region as a scalar loop, if it is light enough
 * @param readWhole the buffers that it reads other than through streams
 * @param written the buffers that it writes
 */
public record Phase(
    Stage stage,
    Region region,
    List<Stream> ports,
    @Nullable Producer producer,
    List<Integer> readWhole,
    List<Integer> written) {}
