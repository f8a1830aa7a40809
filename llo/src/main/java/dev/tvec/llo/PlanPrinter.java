package dev.tvec.llo;

import dev.tvec.hlo.Fusion;
import dev.tvec.ir.Term;
import dev.tvec.llo.body.Part;
import dev.tvec.llo.body.Piece;
import dev.tvec.llo.body.Region;
import java.util.List;

/** Shows a plan to people. */
final class PlanPrinter {
  private PlanPrinter() {}

  static String text(Plan plan) {
    StringBuilder text = new StringBuilder();
    List<Fusion.Buffer> buffers = plan.fusion().buffers();
    for (int i = 0; i < buffers.size(); i++) {
      Fusion.Buffer buffer = buffers.get(i);
      Term term = buffer.term();
      text.append(
          "buffer %d: %s%s of %%%d; %s\n"
              .formatted(i, buffer.type(), term.shape(), term.slot(), buffer.reason()));
    }
    for (int i = 0; i < plan.phases().size(); i++) {
      Phase phase = plan.phases().get(i);
      text.append("stage %d over %s\n".formatted(i, phase.stage().domain().shape()));
      StringBuilder body = new StringBuilder();
      phase.region().streams().forEach(stream -> body.append(stream.describe()).append('\n'));
      for (Region.Move move : phase.region().moves()) {
        body.append("%s = %s\n".formatted(move.to(), move.from()));
      }
      body.append(text(phase.region().parts()));
      for (Term consumer : phase.stage().consumers()) {
        body.append(
            "buffer %d = %s\n".formatted(plan.fusion().bufferOf(consumer), consumer.label()));
      }
      text.append(body.toString().indent(2));
    }
    return text.toString();
  }

  private static String text(List<Part> parts) {
    StringBuilder text = new StringBuilder();
    for (Part part : parts) {
      text.append(
          switch (part) {
            case Piece piece -> piece + "\n";
            case Part.LookUp it ->
                "%s = gather buffer %d at %s\n".formatted(it.target(), it.buffer(), it.indices());
            case Part.Draw draw ->
                "%s = draw %s with %s\n".formatted(draw.target(), draw.distribution(), draw.key());
            case Part.Loop loop ->
                "loop %s times, %s <- %s%s\n%s"
                    .formatted(
                        loop.times(),
                        loop.states(),
                        loop.next(),
                        loop.active() == null ? "" : " while " + loop.active(),
                        text(loop.body()).indent(2));
          });
    }
    return text.toString();
  }
}
