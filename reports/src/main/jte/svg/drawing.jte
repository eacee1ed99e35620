@param Drawing drawing
<svg class="drawing" width="${drawing.width()}" height="${drawing.height()}" viewBox="0 0 ${drawing.width()} ${drawing.height()}" style="--width:${drawing.width()}px" role="${drawing.title().isEmpty() ? "presentation" : "img"}" aria-label="${drawing.title()}">
@template.svg.marks(drawing)
</svg>
