@import dev.beforehand.reports.text.Wording
@import java.util.Map
@param Map<String, String> facts
@for(Map.Entry<String, String> fact : facts.entrySet())
<dt>${Wording.name(fact.getKey())}</dt><dd>${Wording.clause(fact.getValue())}</dd>
@endfor
