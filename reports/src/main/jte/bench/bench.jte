@import dev.beforehand.checker.Verdict
@import dev.beforehand.reports.html.Download
@import dev.beforehand.reports.html.PageLinks
@import dev.beforehand.reports.svg.Drawing
@import dev.beforehand.reports.text.Wording
@import java.nio.charset.StandardCharsets
@import java.util.List
@param BenchReport report
@param String csvFile
@param String indexFile
@template.html.frame(title = "Locks under injected latency", index = indexFile, body = @`
<header class="${report.verdict() == Verdict.VIOLATED ? "bad" : ""}">
<p class="subject">Beforehand</p>
<h1>Locks under injected latency. <span class="circumstances">${report.verdict() == Verdict.HOLDS ? "Each history was checked, and none has a violation." : "Not every history passed its check: see the remarks under the tables."}</span></h1>
<p>${report.method()} @template.html.download(Download.of("The figures as CSV", csvFile, report.csv().getBytes(StandardCharsets.UTF_8)))</p>
</header>
@for(var group : report.groups().entrySet())
<h2>${group.getKey()}</h2>
    @for(String sentence : BenchRanking.of(group.getValue()))
      <p class="ranking">${sentence}</p>
    @endfor
<ul class="legend">
!{List<String> protocols = BenchPlot.protocols(group.getValue());}
@for(int i = 0; i < protocols.size(); i++)
<li>@template.svg.drawing(BenchPlot.swatch(i))${Wording.value(protocols.get(i))}</li>
@endfor
<li>@template.svg.drawing(BenchPlot.swatch(-1))in theory, with no slow process: a round trip to ask, and one message to hand over</li>
</ul>
<div class="plots scroller">
@for(Drawing plot : BenchPlot.of(report, group.getValue()))
@template.svg.drawing(plot)
@endfor
</div>
<div class="scroller">
<table class="figures">
<thead><tr>@for(String heading : BenchReport.HEADINGS)<th scope="col">${heading}</th>@endfor</tr></thead>
<tbody>
@for(BenchPoint point : group.getValue())
<tr>@for(String cell : BenchReport.cells(point))<td>${cell}</td>@endfor</tr>
@endfor
</tbody>
</table>
</div>
@for(BenchPoint point : group.getValue())
@if(!point.remark().isEmpty())
<p><a href="${point.page() == null ? null : PageLinks.beside(point.page())}">${BenchReport.remark(point)}</a></p>
@endif
@endfor
@endfor
`)
