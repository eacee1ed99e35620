@import dev.beforehand.reports.svg.Drawing
@import dev.beforehand.reports.svg.LegendSymbol
@param Drawing drawing
<ul class="legend" aria-label="Legend">
@for(LegendSymbol symbol : drawing.symbols())
<li>@template.drawing(symbol.sample())${symbol.caption}</li>
@endfor
</ul>
