@import dev.beforehand.checker.Finding
@import java.util.Map
@param Account account
!{Setting setting = account.setting; Coverage coverage = setting.coverage();}
@template.frame(title = setting.title() + ": " + account.headline(), body = @`
<header class="${account.tone()}">
<p class="subject">${Words.clause(setting.title())}</p>
@if(account.circumstances().isEmpty())
<h1 class="${account.headline().length() > 120 ? "long" : null}">${account.sentence()}</h1>
@else
<h1 class="${account.headline().length() > 120 ? "long" : null}">${account.headline()}, <span class="circumstances">${account.circumstances()}.</span></h1>
@endif
@if(!account.expectation().isEmpty())
<p class="expectation">${account.expectation()}</p>
@endif
@if(account.count > 1)
<p>${account.others()} The first is told here@if(account.violations.size() > 1), and <a href="#others">the next${account.violations.size() == 2 ? "" : " " + (account.violations.size() - 1)}</a> below@endif.</p>
@endif
@if(coverage != null && account.violations.isEmpty())
<p>That speaks only for what was tried. One of the runs is shown below.</p>
@endif
</header>
@if(coverage != null)
<h2>What was tried</h2>
<dl class="facts">
<dt>Runs</dt><dd>${Words.number(coverage.runs())}, with ${Words.count(coverage.events(), "event")} and ${Words.count(coverage.grants(), "request")} served</dd>
<dt>Contention</dt><dd>up to ${Words.count(coverage.mostWaiting(), "process")} waiting at once</dd>
<dt>Faults that took effect</dt><dd>${coverage.faultsInWords()}</dd>
@template.facts(setting.facts())
</dl>
@elseif(account.violations.isEmpty())
<dl class="facts">
@for(Map.Entry<String, Finding> finding : account.story.result().findings().entrySet())
<dt>${Words.name(finding.getKey())}</dt><dd><b>${finding.getValue().verdict().toString()}</b>${finding.getValue().summary().isEmpty() ? "" : ": " + Words.clause(finding.getValue().summary())}</dd>
@endfor
@template.facts(setting.facts())
</dl>
@endif
@if(account.chronicle.size() > 0)
@template.figure(Figure.of(1, account.first), account.rule())
@endif
@for(Drawing plot : LatencyPlot.of(account).stream().toList())
<h2>How long each acquire took, over the whole history</h2>
@template.legend(plot)
<div class="scroller">@template.drawing(plot)</div>
@endfor
@if(account.count > 1)
<h2 id="others">The other violations</h2>
@for(int i = 1; i < account.violations.size(); i++)
<details>
<summary>${Words.sentence(Words.clause(account.violations.get(i).summary()))}</summary>
@template.figure(Figure.of(i + 1, new Scene(account.chronicle, account.spells, account.violations.get(i))), "")
</details>
@endfor
@if(account.count > account.violations.size())
<p>${Words.number(account.count - account.violations.size())} more ${account.count - account.violations.size() == 1 ? "is" : "are"} only counted.</p>
@endif
@endif
<h2>${setting.replay() == null ? "The history" : "Run it again"}</h2>
@if(setting.replay() != null)
<pre class="command">${Text.safe(setting.replay())}</pre>
@endif
<ul class="files">
@for(String base64 : Links.embedded(account.chronicle.history).stream().toList())
<li><a href="data:application/jsonl;base64,${base64}" download="history.jsonl">Download the history, which is inside this page</a></li>
@endfor
@for(Map.Entry<String, String> link : setting.links().entrySet())
<li><a href="${Links.beside(link.getValue())}" download>${Words.clause(link.getKey())}</a></li>
@endfor
</ul>
<dl class="facts">
<dt>This history</dt><dd>${account.size()}</dd>
@if(coverage == null && !account.violations.isEmpty())
@template.facts(setting.facts())
@endif
</dl>
<script type="module">$unsafe{Assets.SCRIPT}</script>
`)
