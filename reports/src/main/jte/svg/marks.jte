@param Drawing drawing
@for(Drawing.Mark mark : drawing.marks())
@if(mark.path().isEmpty())
<text class="${mark.css()}" x="${mark.x()}" y="${mark.y()}" data-step="${mark.owner().stepAttribute()}" data-origin="${mark.owner().originAttribute()}">${mark.text()}@if(mark.owner().step() == 0 && !mark.owner().tip().isEmpty())<title>${mark.owner().tip()}</title>@endif</text>
@else
<path class="${mark.css()}" d="${mark.path()}" data-step="${mark.owner().stepAttribute()}" data-origin="${mark.owner().originAttribute()}">@if(!mark.owner().tip().isEmpty())<title>${mark.owner().tip()}</title>@endif</path>
@endif
@endfor
