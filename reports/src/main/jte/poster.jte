@param Poster poster
<svg xmlns="http://www.w3.org/2000/svg" class="drawing" width="${poster.width()}" height="${poster.height()}" viewBox="0 0 ${poster.width()} ${poster.height()}" role="img">
<title>${poster.title()}</title>
<style>$unsafe{Assets.DIAGRAM_STYLE}</style>
<rect class="paper" width="100%" height="100%" rx="8"></rect>
@for(Poster.Part part : poster.parts())
<g transform="translate(${part.x()} ${part.y()})">
@template.marks(part.drawing())
</g>
@endfor
</svg>
