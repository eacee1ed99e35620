@param Drawing drawing
<ul class="legend" aria-label="Legend">
@for(Symbol symbol : drawing.symbols())
<li>@template.drawing(symbol.sample())${symbol.caption}</li>
@endfor
</ul>
