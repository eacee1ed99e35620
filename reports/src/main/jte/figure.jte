@param Figure figure
@param String rule
!{Scene scene = figure.scene(); Grid grid = figure.grid(); Drawing timed = figure.timed();}
<section class="figure">
@if(!scene.proof.claims.isEmpty())
<div class="proof">
<h2>Why this is a violation</h2>
@if(!rule.isEmpty())
<p class="rule"><span class="cite">the rule</span> <span>${rule}</span></p>
@endif
<ul>
@for(Proof.Claim claim : scene.proof.claims)
!{int number = scene.number(claim.event());}
<li>@if(number > 0)<a class="cite" href="#${figure.anchor(number)}" data-cites="${number}">step ${number}</a>@else<span class="cite"></span>@endif <span>${claim.text()}</span></li>
@endfor
</ul>
@if(!scene.proof.conclusion.isEmpty())
<p class="conclusion">${scene.proof.conclusion}</p>
@endif
@if(!scene.faultSteps().isEmpty())
<p class="struck">Faults show at@for(int number : scene.faultSteps()) <a href="#${figure.anchor(number)}" data-cites="${number}">step ${number}</a>@endfor</p>
@endif
</div>
@endif
<div class="controls">
<h2>What happened</h2>
@if(timed != null)
<label><input type="radio" name="axis${figure.id()}" checked="${!figure.startsTimed()}"> ${grid == null ? "Order of events" : "Logical time"}</label>
<label><input type="radio" name="axis${figure.id()}" class="show-timed" checked="${figure.startsTimed()}"> Real time</label>
@endif
@if(grid != null && TickLines.apply(scene.history))
<label class="logical"><input type="checkbox" class="show-ticks"> Tick lines</label>
@endif
<span class="hint" hidden>Select a step to shade its past and future. <kbd>←</kbd> <kbd>→</kbd> step, <kbd>Esc</kbd> clears.</span>
</div>
@if(!scene.excerpt.isWhole())
<p class="omissions">${scene.excerpt.omissions()}</p>
@endif
<div class="logical">@template.legend(figure.logical())</div>
@if(timed != null)
<div class="timed">@template.legend(timed)<div class="scroller">@template.drawing(timed)</div></div>
@endif
<div class="${grid == null ? "stage" : "stage rows"}">
@if(grid == null)
<div class="logical scroller">@template.drawing(figure.logical())</div>
@else
<div class="logical"><div class="names">@template.drawing(SpaceTime.header(scene, grid))</div>@template.drawing(figure.logical())</div>
@endif
<ol class="narrative">
@for(int row = 0; row < scene.steps.size(); row++)
!{Step step = scene.steps.get(row);}
@if(step.number() == 0)
<li class="gap-step" style="${figure.height(row)}"><span></span><div>${step.text()}</div></li>
@else
<li class="${figure.css(step)}" id="${figure.anchor(step.number())}" style="${figure.height(row)}" data-step="${step.number()}" data-past="${figure.past(step)}" data-process="${Words.name(step.process())}"><span class="ordinal">${step.number()}</span><div><span class="deed">${step.text()}</span>@if(!scene.time(step).isEmpty()) <span class="when">(${scene.time(step)})</span>@endif
@for(String fault : step.faults())
<strong class="mishap">${fault}</strong>
@endfor
@if(!step.after().isEmpty())
<span class="state">@if(!step.before().isEmpty())<span class="before">${step.before()} → </span>@endif<span class="after">${step.after()}</span></span>
@endif
</div></li>
@endif
@endfor
</ol>
</div>
<div class="status" role="status" hidden></div>
</section>
