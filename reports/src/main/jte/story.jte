@import dev.beforehand.checker.Finding
@import dev.beforehand.histories.util.TextFormat
@import dev.beforehand.reports.browse.BrowsableEvents
@import dev.beforehand.reports.diagram.AcquireLatencyPlot
@import dev.beforehand.reports.diagram.PageFigure
@import dev.beforehand.reports.diagram.StampPlot
@import dev.beforehand.reports.html.Download
@import dev.beforehand.reports.html.PageAssets
@import dev.beforehand.reports.story.RunDescription
@import dev.beforehand.reports.story.SearchCoverage
@import dev.beforehand.reports.story.StoryView
@import dev.beforehand.reports.story.ViolationView
@import dev.beforehand.reports.svg.Drawing
@import dev.beforehand.reports.text.Wording
@import java.nio.file.Path
@import java.util.List
@import java.util.Map
@param StoryView storyView
@param Path folder
!{RunDescription description = storyView.description; SearchCoverage coverage = description.coverage();}
!{List<ViolationView> views = storyView.views(); BrowsableEvents events = storyView.order.size() == 0 ? null : BrowsableEvents.of(storyView, views);}
@template.html.frame(title = description.title() + ": " + storyView.headline(), index = description.index(), body = @`
<header class="${storyView.headerClass()}">
<p class="subject">${Wording.clause(description.title())}</p>
@if(storyView.circumstances().isEmpty())
<h1 class="${storyView.headline().length() > 120 ? "long" : null}">${storyView.sentence()}</h1>
@else
<h1 class="${storyView.headline().length() > 120 ? "long" : null}">${storyView.headline()}, <span class="circumstances">${storyView.circumstances()}.</span></h1>
@endif
@if(!storyView.inShort().isEmpty())
<p>${storyView.inShort()}</p>
@endif
@if(!storyView.expectation().isEmpty())
<p class="expectation">${storyView.expectation()}</p>
@endif
@if(storyView.count > 1)
<p>${storyView.violationCount()} The first is told here@if(storyView.violations.size() > 1), and <a href="#others">the next${storyView.violations.size() == 2 ? "" : " " + (storyView.violations.size() - 1)}</a> below@endif.</p>
@endif
@if(coverage != null && storyView.violations.isEmpty())
<p>That speaks only for what was tried. One of the runs is shown below.</p>
@endif
</header>
@if(coverage != null)
<h2>What was tried</h2>
<dl class="facts">
@template.html.facts(coverage.describe())
@template.html.facts(description.facts())
</dl>
@elseif(storyView.violations.isEmpty())
<dl class="facts">
@for(Map.Entry<String, Finding> finding : storyView.story.result().findings().entrySet())
<dt>${Wording.name(finding.getKey())}</dt><dd><b>${finding.getValue().verdict().toString()}</b>${finding.getValue().summary().isEmpty() ? "" : ": " + Wording.clause(finding.getValue().summary())}</dd>
@endfor
@template.html.facts(description.facts())
</dl>
@endif
@if(events != null)
@template.diagram.figure(PageFigure.of(1, storyView.mainView), storyView.rule(), events, storyView.isOnlyForBrowsing())
@endif
@for(Drawing plot : AcquireLatencyPlot.of(storyView).stream().toList())
<h2>How long each acquire took, over the whole history</h2>
@template.svg.legend(plot)
<div class="scroller">@template.svg.drawing(plot)</div>
@endfor
@for(Drawing plot : StampPlot.of(storyView).stream().toList())
<h2>The stamps against time, over the whole history</h2>
@template.svg.legend(plot)
<div class="scroller">@template.svg.drawing(plot)</div>
@endfor
@if(storyView.count > 1)
<h2 id="others">The other violations</h2>
@for(int i = 1; i < storyView.violations.size(); i++)
<details>
<summary>${Wording.sentence(Wording.clause(storyView.violations.get(i).summary()))}</summary>
@template.diagram.figure(PageFigure.of(i + 1, views.get(i)), "", events, false)
</details>
@endfor
@if(storyView.count > storyView.violations.size())
<p>${TextFormat.number(storyView.count - storyView.violations.size())} more ${storyView.count - storyView.violations.size() == 1 ? "is" : "are"} only counted.</p>
@endif
@endif
<h2>${description.replay() == null ? "The history" : "Run it again"}</h2>
@if(description.replay() != null)
@if(description.replayNote() != null)
<p class="where">${Wording.clause(description.replayNote())}</p>
@endif
<pre class="command">${Wording.safe(description.replay())}</pre>
@endif
!{List<Download> downloads = Download.ofStory(storyView.story.result(), description.links(), folder);}
<ul class="files">
@if(!downloads.isEmpty())
<li class="where">Download:</li>
@endif
@for(Download download : downloads)
<li>@template.html.download(download)</li>
@endfor
</ul>
@if(storyView.isBeyondBuiltInProperties())
<p class="where">This verdict rests on code that a history does not carry, so <code>check</code> cannot reach it from the download alone.</p>
@endif
<dl class="facts">
<dt>This history</dt><dd>${storyView.size()}</dd>
@if(coverage == null && !storyView.violations.isEmpty())
@template.html.facts(description.facts())
@endif
</dl>
@if(events != null)
<script type="application/json" id="execution">$unsafe{events.json()}</script>
<script type="module">$unsafe{PageAssets.SCRIPT}</script>
@endif
`)
