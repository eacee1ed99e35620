@import dev.beforehand.reports.text.Wording
@import gg.jte.Content
@param String title
@param String index
@param Content body
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${PageAssets.POLICY}">
<link rel="icon" href="data:,">
<title>${Wording.clip(title, 120)} - Beforehand</title>
<style>$unsafe{PageAssets.STYLE}</style>
</head>
<body>
<main>
@if(index != null)
<nav><a href="${PageLinks.beside(index)}">← Index of all results</a></nav>
@endif
${body}
</main>
</body>
</html>
