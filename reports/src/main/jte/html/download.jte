@import dev.beforehand.reports.text.Wording
@param Download download
@if(download.base64() == null)
<a href="${PageLinks.beside(download.file())}" download="${download.file()}">${Wording.clause(download.caption())}</a> <small>(a file beside this page)</small>
@else
<%-- The scheme is written out, since a template refuses one that comes from a value. --%>
<a href="data:application/octet-stream;base64,${download.base64()}" download="${download.file()}">${Wording.clause(download.caption())}</a>
@endif
