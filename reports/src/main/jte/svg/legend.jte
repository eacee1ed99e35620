@param Drawing drawing
<ul class="legend" aria-label="Legend">
@for(LegendSymbol symbol : drawing.symbols())
<li>@template.svg.drawing(symbol.sample())${symbol.caption}</li>
@endfor
</ul>
