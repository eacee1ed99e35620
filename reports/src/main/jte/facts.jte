@import java.util.Map
@param Map<String, String> facts
@for(Map.Entry<String, String> fact : facts.entrySet())
<dt>${Words.name(fact.getKey())}</dt><dd>${Words.clause(fact.getValue())}</dd>
@endfor
