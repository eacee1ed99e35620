@import dev.beforehand.reports.browse.BrowsableEvents
@import dev.beforehand.reports.story.NarrativeStep
@import dev.beforehand.reports.story.ViolationView
@import dev.beforehand.reports.story.WitnessExplanation
@import dev.beforehand.reports.svg.Drawing
@import dev.beforehand.reports.text.Wording
@param PageFigure figure
@param String rule
@param BrowsableEvents events
@param boolean startsBrowsing
!{ViolationView view = figure.view(); SpaceTimeLayout layout = figure.layout(); Drawing timed = figure.timed();}
<section class="figure">
@if(!view.explanation.claims.isEmpty())
<div class="proof">
<h2>Why this is a violation</h2>
@if(!rule.isEmpty())
<p class="rule"><span class="cite">the rule</span> <span>${rule}</span></p>
@endif
<ul>
@for(WitnessExplanation.Claim claim : view.explanation.claims)
!{int number = view.number(claim.event());}
<li>@if(number > 0)<a class="cite" href="#${figure.anchor(number)}" data-cites="${number}">step ${number}</a>@else<span class="cite"></span>@endif <span>${claim.text()}</span></li>
@endfor
</ul>
@if(!view.explanation.conclusion.isEmpty())
<p class="conclusion">${view.explanation.conclusion}</p>
@endif
@if(!view.faultSteps().isEmpty())
<p class="struck">Faults show at@for(int number : view.faultSteps()) <a href="#${figure.anchor(number)}" data-cites="${number}">step ${number}</a>@endfor</p>
@endif
</div>
@endif
<div class="controls">
<h2>What happened</h2>
<label class="${timed == null ? "scripted" : null}"><input type="radio" name="axis${figure.id()}" checked="${!figure.startsTimed()}"> ${layout == null ? "Order of events" : "Logical time"}</label>
@if(timed != null)
<label><input type="radio" name="axis${figure.id()}" class="show-timed" checked="${figure.startsTimed()}"> Real time</label>
@endif
<label class="scripted"><input type="radio" name="axis${figure.id()}" class="show-browser" data-start="${startsBrowsing ? "true" : null}"> ${events.caption()}</label>
@if(layout != null && LamportTickLines.applyTo(view.history))
<label class="logical story"><input type="checkbox" class="show-ticks"> Tick lines</label>
@endif
<input type="search" class="scripted search" placeholder="Search the events" aria-label="Search the events">
<span class="scripted hint">Select a step to shade its past and future. <kbd>←</kbd> <kbd>→</kbd> step, <kbd>Esc</kbd> clears.</span>
</div>
@if(!events.limit().isEmpty())
<p class="omissions">${events.limit()}</p>
@endif
<div class="story">
@if(!view.excerpt.isWhole())
<p class="omissions">${view.excerpt.omissions()}</p>
@endif
<div class="logical">@template.svg.legend(figure.logical())</div>
@if(timed != null)
<div class="timed">@template.svg.legend(timed)</div>
@endif
<div class="${layout == null ? null : "measure"}" style="${figure.width()}">
<div class="${layout == null ? "stage" : "stage rows"}">
@if(timed != null)
<div class="timed scroller">@template.svg.drawing(timed)</div>
@endif
<div class="logical scroller">@if(layout != null)<div class="names">@template.svg.drawing(SpaceTimeDiagram.header(view, layout))</div>@endif@template.svg.drawing(figure.logical())</div>
<ol class="narrative">
@for(int row = 0; row < view.steps.size(); row++)
!{NarrativeStep step = view.steps.get(row);}
@if(step.number() == 0)
<li class="gap-step" style="${figure.height(row)}" data-place="${view.placeAfter(step)}"><span></span><div>${step.text()}</div></li>
@else
<li class="${figure.css(step)}" id="${figure.anchor(step.number())}" style="${figure.height(row)}" data-step="${step.number()}" data-past="${figure.past(step)}" data-place="${view.placeAfter(step)}" data-tells="${figure.places(step)}"><span class="ordinal">${step.number()}</span><div><span class="deed">${step.text()}${layout == null ? view.stamps(step) : ""}</span>@if(!view.time(step).isEmpty()) <span class="when">(${view.time(step)})</span>@endif
@for(String fault : step.faults())
<strong class="mishap">${fault}</strong>
@endfor
@if(!step.change().isEmpty())
<span class="state">${step.change()}</span>
                  @endif
@if(!step.details().isEmpty())
<span class="details">${step.details()}</span>
@endif
@for(String line : step.log())
<span class="details">${line}</span>
@endfor
</div></li>
@endif
@endfor
</ol>
</div>
</div>
</div>
<div class="status" role="status" hidden></div>
</section>
