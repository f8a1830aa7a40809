package dev.tvec.examples;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.imageio.ImageIO;

/** PNG files as arrays of pixels. */
final class Pictures {
  /** Row by row, with a byte each for alpha, red, green and blue. */
  record Picture(int height, int width, int[] pixels) {}

  private Pictures() {}

  static Picture read(Path file) throws IOException {
    BufferedImage image;
    try {
      image = ImageIO.read(file.toFile());
    } catch (IOException e) {
      throw new IOException(file + ": " + e.getMessage(), e);
    }
    if (image == null) {
      throw new IOException(file + ": not a PNG, JPEG, GIF, BMP or TIFF image");
    }
    int width = image.getWidth();
    int height = image.getHeight();
    return new Picture(height, width, image.getRGB(0, 0, width, height, null, 0, width));
  }

  static void write(Picture picture, Path file) throws IOException {
    int width = picture.width();
    BufferedImage image = new BufferedImage(width, picture.height(), BufferedImage.TYPE_INT_ARGB);
    image.setRGB(0, 0, width, picture.height(), picture.pixels(), 0, width);
    ByteArrayOutputStream png = new ByteArrayOutputStream();
    ImageIO.write(image, "png", png);
    Files.write(file, png.toByteArray());
    System.out.println("Wrote " + file);
  }
}
