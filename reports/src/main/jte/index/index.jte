@import dev.beforehand.reports.html.PageLinks
@import dev.beforehand.reports.text.Wording
@import java.util.List
@import java.util.Map
@param List<IndexRow> rows
@param Map<String, String> faults
@template.html.frame(title = "Which property fails where", index = null, body = @`
<header class="${IndexTable.headerClass(rows)}">
<p class="subject">Beforehand</p>
<h1>Which property fails where. <span class="circumstances">${IndexTable.summary(rows)}</span></h1>
</header>
@if(CellStatus.SURPRISE.countIn(rows) > 0)
<h2>Surprises</h2>
<ul>
@for(IndexRow row : rows)
@for(var cell : row.cells().entrySet())
@if(cell.getValue().surprises())
<li><a href="${cell.getValue().page() == null ? null : PageLinks.beside(cell.getValue().page())}">${Wording.value(row.subject())}, ${Wording.value(row.label())}, ${Wording.name(cell.getKey())}</a>: ${Wording.sentence(Wording.clause(cell.getValue().text()))}</li>
@endif
@endfor
@endfor
</ul>
@endif
<dl class="facts key">
@for(CellStatus status : CellStatus.in(rows))
<dt class="${status.css()}">${status.word}</dt><dd>${status.meaning}</dd>
@endfor
</dl>
@for(IndexTable table : IndexTable.of(rows))
<h2>${Wording.clause(table.subject())} <small>${Wording.clause(table.setup())}</small></h2>
!{boolean explained = table.rows().stream().anyMatch(row -> !IndexTable.meaning(row, faults).isEmpty());}
<div class="scroller" tabindex="0">
<table class="matrix ${table.firstHeading()}">
<thead><tr><th scope="col">${table.firstHeading()}</th>@for(String property : table.properties())<th scope="col">${Wording.name(property)}</th>@endfor@if(explained)<th scope="col" class="meaning">what the fault does</th>@endif</tr></thead>
<tbody>
<tr class="meanings"><th scope="row">means</th>@for(String property : table.properties())<td data-property="${Wording.name(property)}">${IndexTable.meaning(property)}</td>@endfor</tr>
@for(IndexRow row : table.rows())
<tr><th scope="row">@if(row.page() == null)${Wording.value(row.label())}@else<a href="${PageLinks.beside(row.page())}">${Wording.value(row.label())}</a>@endif</th>
@for(String property : table.properties())
!{IndexRow.Cell cell = row.cells().get(property);}
@if(cell == null)
<td class="unjudged" data-property="${Wording.name(property)}">not judged</td>
@else
!{CellStatus status = CellStatus.of(row, cell);}
<td class="${status.css()}" data-property="${Wording.name(property)}" title="${Wording.clause(cell.text())}"><a href="${cell.page() == null ? null : PageLinks.beside(cell.page())}"><b>${status.word}</b> <small>${status.detail(row, cell)}</small></a></td>
@endif
@endfor
@if(explained)
<td class="meaning">${IndexTable.meaning(row, faults)}</td>
@endif
</tr>
@endfor
</tbody>
</table>
</div>
@endfor
`)
