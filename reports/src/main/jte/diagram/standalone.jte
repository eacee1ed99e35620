@import dev.beforehand.reports.html.PageAssets
@param StandaloneSvg svg
<svg xmlns="http://www.w3.org/2000/svg" class="drawing" width="${svg.width()}" height="${svg.height()}" viewBox="0 0 ${svg.width()} ${svg.height()}" role="img">
<title>${svg.title()}</title>
<style>$unsafe{PageAssets.DIAGRAM_STYLE}</style>
<rect class="paper" width="100%" height="100%" rx="8"></rect>
@for(StandaloneSvg.PlacedDrawing part : svg.parts())
<g transform="translate(${part.x()} ${part.y()})">
@template.svg.marks(part.drawing())
</g>
@endfor
</svg>
