package dev.beforehand.reports;

import dev.beforehand.reports.bench.BenchReport;
import dev.beforehand.reports.bench.JtebenchGenerated;
import dev.beforehand.reports.diagram.JtestandaloneGenerated;
import dev.beforehand.reports.diagram.StandaloneSvg;
import dev.beforehand.reports.index.IndexRow;
import dev.beforehand.reports.index.JteindexGenerated;
import dev.beforehand.reports.story.Story;
import dev.beforehand.reports.story.StoryView;
import gg.jte.html.HtmlTemplateOutput;
import gg.jte.html.OwaspHtmlTemplateOutput;
import gg.jte.output.StringOutput;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Renders reports as HTML pages and SVG files. Each is one file that loads nothing from elsewhere,
 * and can be read with scripts turned off.
 */
@SuppressWarnings("NullAway") // A template's second argument, an interceptor, is optional.
public final class HtmlReport {
  private HtmlReport() {}

  /** The page that tells a story, with plain links to the files of its description. */
  public static String story(Story story) {
    return story(story, null);
  }

  /**
   * The page that tells a story. Its size is bounded, however long the history is.
   *
   * @param folder where the page will be. Small files that it links to are copied into it from
   *     there
   */
  public static String story(Story story, @Nullable Path folder) {
    StoryView storyView = new StoryView(story);
    return render(out -> JtestoryGenerated.render(out, null, storyView, folder));
  }

  /**
   * The page that lists all rows.
   *
   * @param faults what each fault does, by the name that rows' labels give it
   */
  public static String index(List<IndexRow> rows, Map<String, String> faults) {
    return render(out -> JteindexGenerated.render(out, null, rows, faults));
  }

  /** The story's sentence and diagram as an SVG file, for light and dark backgrounds. */
  public static String diagram(Story story) {
    StandaloneSvg svg = StandaloneSvg.of(new StoryView(story));
    return render(out -> JtestandaloneGenerated.render(out, null, svg));
  }

  /** The page of a latency benchmark, which links to its CSV file and its index. */
  public static String bench(BenchReport report, String csvFile, @Nullable String indexFile) {
    return render(out -> JtebenchGenerated.render(out, null, report, csvFile, indexFile));
  }

  /** What a template writes, with its values escaped. */
  static String render(Consumer<HtmlTemplateOutput> template) {
    StringOutput text = new StringOutput();
    template.accept(new OwaspHtmlTemplateOutput(text));
    return text.toString().strip() + "\n";
  }
}
