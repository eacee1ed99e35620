@import java.util.List
@param List<Row> rows
@template.frame(title = "Which property fails where", body = @`
<header class="${Table.tone(rows)}">
<p class="subject">Beforehand</p>
<h1>Which property fails where. <span class="circumstances">${Table.summary(rows)}</span></h1>
</header>
@if(Table.count(rows, Row.Cell::surprises) > 0)
<h2>Surprises</h2>
<ul>
@for(Row row : rows)
@for(var cell : row.cells().entrySet())
@if(cell.getValue().surprises())
<li><a href="${cell.getValue().page() == null ? null : Links.beside(cell.getValue().page())}">${Words.value(row.subject())}, ${Words.value(row.label())}, ${Words.name(cell.getKey())}</a>: ${Words.sentence(Words.clause(cell.getValue().text()))}</li>
@endif
@endfor
@endfor
</ul>
@endif
<dl class="facts key">
@for(Standing standing : Standing.in(rows))
<dt class="${standing.css()}">${standing.word}</dt><dd>${standing.meaning}</dd>
@endfor
</dl>
@for(Table table : Table.of(rows))
<h2>${Words.clause(table.subject())} <small>${Words.clause(table.setup())}</small></h2>
<div class="scroller">
<table class="matrix">
<thead><tr><th scope="col">${table.corner()}</th>@for(String property : table.properties())<th scope="col">${Words.name(property)}</th>@endfor</tr></thead>
<tbody>
@for(Row row : table.rows())
<tr><th scope="row">@if(row.page() == null)${Words.value(row.label())}@else<a href="${Links.beside(row.page())}">${Words.value(row.label())}</a>@endif</th>
@for(String property : table.properties())
!{Row.Cell cell = row.cells().get(property);}
@if(cell == null)
<td class="unjudged">not judged</td>
@else
!{Standing standing = Standing.of(row, cell);}
<td class="${standing.css()}" title="${Words.clause(cell.text())}"><a href="${cell.page() == null ? null : Links.beside(cell.page())}"><b>${standing.word}</b> <small>${standing.detail(row, cell)}</small></a></td>
@endif
@endfor
</tr>
@endfor
</tbody>
</table>
</div>
@endfor
`)
