@import dev.beforehand.reports.svg.Drawing
@param Drawing drawing
@for(Drawing.Mark mark : drawing.marks())
@if(mark.path().isEmpty())
<text class="${mark.css()}" x="${mark.x()}" y="${mark.y()}" data-step="${mark.stepAttribute()}" data-origin="${mark.originAttribute()}">${mark.text()}@if(mark.step() == 0 && !mark.tip().isEmpty())<title>${mark.tip()}</title>@endif</text>
@else
<path class="${mark.css()}" d="${mark.path()}" data-step="${mark.stepAttribute()}" data-origin="${mark.originAttribute()}">@if(!mark.tip().isEmpty())<title>${mark.tip()}</title>@endif</path>
@endif
@endfor
