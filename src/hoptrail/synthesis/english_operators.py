"""English frames for counts, comparisons and the other operators."""

from hoptrail.retrieval.reading import Link
from hoptrail.synthesis.grammar import Grammar, Scale

_EXCEPT = (
    "(except|except for|excluding|other than|apart from|aside from|besides|but not|not counting|not including"
    "|leaving out|without|ignoring|minus|leave out|exclude|skip|bar)"
)
_AT = "(at|at|in|in|from|of|for|on|with|by)"
_THAT = "(that|that|who|which)"
_TELL = "(what is|what is|what s|tell me|give me|find|show|get|calculate|||)"
_KNOWN = "(in the data|in the database|in the graph|in total|in all|altogether|overall|here|on record|listed)"
_INFO = "(information|info|details|facts|data|everything|anything|something|all the facts|more|background)"
_LINK = "(relationship|relation|connection|link|links|path|tie|ties|association|chain|shortest path)"
_LINKED = "(related|related|connected|connected|linked|associated|tied|involved)"
_INDIRECTLY = (
    "(directly or indirectly|directly and indirectly|direct or indirect|direct or not|including indirect ones"
    "|recursively|transitively|at any level|at every level|at any depth|all the way (up|down|back)|ultimately"
    "|and theirs and so on|to the very end|even indirectly)"
)

ENGLISH_GRAMMAR = Grammar(
    scales={
        ("age", "aged"): Scale(
            "older", "younger", "oldest|oldest|eldest|most senior", "youngest", "years old|years"
        ),
        ("price", "cost", "costs", "fee"): Scale(
            "more expensive|pricier|dearer",
            "cheaper|less expensive",
            "most expensive|priciest",
            "cheapest|least expensive",
        ),
        ("salary", "income", "wage", "pay"): Scale(
            "better paid", "worse paid", "best paid|highest paid", "lowest paid"
        ),
        ("height", "elevation", "altitude"): Scale(
            "taller|higher", "shorter|lower", "tallest|highest", "shortest|lowest"
        ),
        ("length", "duration", "runtime", "pages"): Scale("longer", "shorter", "longest", "shortest"),
        ("weight", "mass"): Scale("heavier", "lighter", "heaviest", "lightest"),
        ("size", "area", "capacity"): Scale("bigger|larger", "smaller", "biggest|largest", "smallest"),
        ("population",): Scale(
            "more populous|bigger",
            "less populous|smaller",
            "most populous|largest|biggest",
            "least populous|smallest",
        ),
        ("rating", "score", "stars"): Scale(
            "better|better rated", "worse", "best|best rated|top rated|highest rated", "worst|lowest rated"
        ),
        ("speed",): Scale("faster", "slower", "fastest", "slowest"),
        ("depth",): Scale("deeper", "shallower", "deepest", "shallowest"),
    },
    time_scale=Scale(
        "later|newer|more recent",
        "earlier|older",
        "latest|latest|newest|most recent|most recent|last|final",
        "first|first|earliest|earliest|oldest|very first|debut",
    ),
    birth_scale=Scale("younger", "older", "youngest", "oldest|eldest"),
    birth_words=("birth", "born", "birthday", "birthdate", "dob"),
    amount_scale=Scale(
        "higher|greater|larger|bigger",
        "lower|smaller",
        "highest|highest|largest|biggest|greatest|maximum|max|top|most",
        "lowest|lowest|smallest|minimum|min|least",
    ),
    count_scale=Scale(
        "more",
        "fewer|less",
        "most|most|most|largest number of|highest number of|greatest number of|biggest number of",
        "fewest|fewest|least|smallest number of|lowest number of",
    ),
    bounds={
        Link.MORE: "(over|over|above|more than|more than|greater than|higher than|bigger than|exceeding|beyond|>) {of} {y} {unit}",
        Link.LESS: "(under|under|below|less than|fewer than|lower than|smaller than|beneath|<) {of} {y} {unit}",
        Link.AT_LEAST: "((at least|at least|no less than|not less than|no fewer than|no lower than|not under|a minimum of|> =|greater than or equal to) {y} {unit}"
        "|{y} {unit} (or more|or above|or higher|and up|and above|and over|or over|+|plus|minimum))",
        Link.AT_MOST: "((at most|at most|no more than|not more than|no higher than|no greater than|not over|not above|not exceeding|up to|a maximum of|< =|less than or equal to) {y} {unit}"
        "|{y} {unit} (or less|or fewer|or below|or lower|and under|and below|or under|max))",
        Link.EQUAL: "(exactly|exactly|just|only|) {y} {unit}",
        None: "(between {y} and {z}|between {y} and {z}|from {y} to {z}|{y} to {z}|in the range {y} to {z}|{y} through {z}) {unit}",
    },
    time_bounds={
        Link.MORE: "(after|after|after|later than|post|more recently than|beyond|after the year) {y}",
        Link.LESS: "(before|before|before|earlier than|prior to|pre|sooner than|before the year) {y}",
        Link.AT_LEAST: "((since|since|in or after|on or after|no earlier than|not before|starting in|starting from|at least) {y}|(in|from|) {y} (or later|or after|onwards|onward|on|and later|or newer))",
        Link.AT_MOST: "((until|up to|up until|through|by|in or before|on or before|no later than|not after|at most) {y}|(in|from|) {y} (or earlier|or before|and earlier|at the latest|or older))",
        None: "(between {y} and {z}|between {y} and {z}|from {y} (to|to|through|until) {z}|in the years {y} to {z}|during {y} to {z})",
    },
    scale_bounds={
        Link.MORE: "{more} than {y} {unit}",
        Link.LESS: "{less} than {y} {unit}",
        Link.AT_LEAST: "((no|not) {less} than {y}|{y} {unit} (or|and) {more})",
        Link.AT_MOST: "((no|not) {more} than {y}|{y} {unit} (or|and) {less})",
    },
    transitive_words=(
        *(
            "prerequisite",
            "prerequisites",
            "requires",
            "depends",
            "dependency",
            "dependencies",
            "part",
            "contains",
        ),
        *("subclass", "subcategory", "broader", "narrower", "ancestor", "component", "components"),
    ),
    all_words=("all", "every", "everything", "full", "complete"),
    lineage={
        ("parent", "parents", "child of"): ("ancestor", "descendant"),
        ("child", "children", "parent of"): ("descendant", "ancestor"),
        ("reports to", "manager", "managed by"): ("chain of command|management chain", "whole organisation"),
    },
    either="((either|||) {x} or {y}|{x} or {y}|{x} or {y}|{x} or {y}|{x} or (by|at|in|for|with|else) {y})",
    how_many="how many (||||different|distinct)",
    narrowed={
        "{sought} {doing} {x}": 1,
        "{category}{x} {sought}": 2,
        f"{{question}} {_THAT} {{does}} {{x}}": 1,
        "{question} and {does} {x}": 0.5,
        "{question} {doing} {x}": 1,
        f"{{category}}{{question}} {_THAT} {{be}} (a|||) {{x}}": 0.7,
        "{question} whose {role} {be} {x}": 0.5,
        "{question} with (the|a|) {role} {x}": 0.4,
        "{does} {x}": 1,
        "{category}{be} (a|either a|||) {x}": 1,
        f"{{telling}}{_AT} {{x}} {{question}}": 0.3,
    },
    excluded={
        f"{{question}} ({_THAT}|{_THAT}|but|and) {{not_do}} {{x}}": 3,
        "{not_do} {x}": 2,
        "{question} (but|and||) not {doing} {x}": 1,
        "{sought} not {doing} {x}": 0.5,
        f"{{question}} {_EXCEPT} (those|the ones|any|{{kind}}) ({{doing}}|{_AT}) {{x}}": 1.5,
        "{question} (that|where|which|) {x} {aux} (not|n t|never) {do}": 1.2,
        f"{{question}} (but|and|) not {_AT} {{x}}": 0.8,
        "{question} whose {role} (is not|isn t) {x}": 0.6,
        "{question} (without|with no) {x}": 0.5,
        "{question} (that|where|which|) {x} (is|was) (not|n t) in": 0.3,
        f"{{category}}{{question}} ({_EXCEPT}|{_EXCEPT}|no|not) (the|||) {{x}}": 4,
        f"{{category}}{_EXCEPT} (the|||) {{x}} {{question}}": 2,
        f"{{category}}{{sought}} {_EXCEPT} {{x}}": 1,
        "{category}non {x} {sought}": 1.5,
        f"{{category}}{{question}} ({_THAT}|{_THAT}|but) (are not|is not|aren t|isn t) (a||) {{x}}": 3,
        "{category}(are not|is not|aren t|isn t) (a||) {x}": 2,
    },
    excluded_itself={f"{{question}} {_EXCEPT} {{x}}": 2, f"{_EXCEPT} {{x}} {{question}}": 1},
    compared={
        "{question} with (a|an|) {role} (of||) {bound}": 1.5,
        "{sought} with (a|an|) {role} (of||) {bound}": 0.5,
        "{question} whose {role} {be} {bound}": 1,
        "(has|have) (a|an|the) {role} (of||) {bound}": 1,
        "{acts} (a {role}||) {bound}": 2,
        "{question} {acting} (a {role}||) {bound}": 1.5,
        f"{{question}} ({_THAT}|{_THAT}|and) {{acts}} (a {{role}}||) {{bound}}": 1.5,
        "{implied}{question} {bound}": 4,
        "{implied}{sought} {bound}": 1.5,
        "{implied}{bound} {question}": 0.7,
        "{implied}{be} {bound}": 1.5,
        f"{{implied}}{{question}} ({_THAT}|{_THAT}|and) {{be}} {{bound}}": 1.5,
        f"{{dated}}{{question}} ({_THAT} came out|{_THAT} appeared|made|from|dated|produced|dating from) {{bound}}": 2,
        "{dated}(came out|appeared|were made|date from) {bound}": 1,
        "{dated}{prefix} {sought}": 1,
    },
    compared_with_entity={
        "{implied}{be} {degree} than {x}": 2,
        f"{{implied}}{{question}} ({_THAT} {{be}}|) {{degree}} than {{x}}": 2,
        "{dated}{question} {order} {x}": 1,
        "{dated}{acts} {order} {x}": 1,
        "(has|have) (a|an) {amount} {role} than {x}": 1,
        "{question} with (a|an) {amount} {role} than {x}": 1,
    },
    by_count={
        "{does} {quantity}": 2,
        "{question} {doing} {quantity}": 1,
        f"{{question}} {_THAT} {{does}} {{quantity}}": 1,
        "{named}(has|have|had) {quantity}": 3,
        "{named}{question} with {quantity}": 3,
        "{named}{sought} with {quantity}": 0.7,
    },
    compared_by_count={"{named}{question} whose (number of {own}|{own} count) is {bound}": 0.5},
    extreme={
        "{implied}{degree} {sought}": 7,
        "{implied}{be} (the|the|) {degree} (one||||)": 4,
        "{dated}({acts}|came out|came) (the||) {degree}": 1.5,
        "{dated}{question} {degree}": 1,
        "(has|have|had) the {amount} {role}": 2,
        "{acts} the {amount} {role}": 1.2,
        "{question} with the {amount} {role}": 2,
        "{sought} with the {amount} {role}": 0.7,
        "{question} whose {role} is (the|) {amount}": 0.3,
    },
    extreme_by_count={"{does} {more} {own} than (anyone else|any other|the rest)": 0.4},
    to_the_end={
        f"{{question}} {_INDIRECTLY}": 3,
        f"{_INDIRECTLY} {{question}}": 0.4,
        "(direct and indirect|direct or indirect|transitive|recursive|(full|whole|entire|complete|) chain of) {sought}": 2,
    },
    inexpressible={
        f"{{question}} {_THAT} {{foreign_does}} (a|an|the|) {{stray}}": 3,
        f"{{question}} {_THAT} {{be}} ({{adjective}}|{{foreign_done}} {_AT} {{stray}}|{{foreign_done}})": 2,
        "{question} (with|without|on|during|before|after|under) (a|the|) ({adjective}|) {stray}": 2,
        "({foreign_does} (a|an|the|) {stray}|{be} {adjective}|have a {stray}|{be} {foreign_done} (in|at|by) {stray})": 3,
        "({adjective}|{adjective}|{adjective} {stray}) {sought}": 3,
        "(second|third|fourth|fifth|2nd|3rd|next to|runner up|top (two|three|five|ten)) ({superlative}|{superlative}|) {sought}": 3,
        "{be} the (second|third|2nd|3rd|next) {superlative}": 0.8,
        "{question} with the (second|third|2nd) (highest|lowest|most) ({stray}|{role})": 0.5,
        "(penultimate|previous|next|typical|random|(most|least) {adjective}|{foreign_degree}|{foreign_degree}) {sought}": 2,
        "({be} the {foreign_degree}|has the (most|highest|lowest) {stray})": 1,
        "{question} with the (most|highest|lowest) {stray}": 1,
        "{question} (for each|per|by|grouped by|in each|each|every|sorted by|broken down by) ({role}|year|{stray})": 1.5,
        "{question} (in alphabetical order|last week|next year|last season|this year|yesterday|and why)": 0.7,
    },
    with_predicate={
        "(which|which|what) {bare} {predicate}": 4,
        "(which|which one|who) (of|of|among) {phrase} {predicate}": 3,
        "(among|of|out of|of all|from) {phrase} (which|which one|{what}) {predicate}": 2,
        f"{{telling}}({{what}}|{{which}}) {_AT} {{x}} {{predicate}}": 2,
        f"{{telling}}({{what}}|{{which}}) {{predicate}} {_AT} {{x}}": 1.5,
        f"{{telling}}{_AT} {{x}} ({{what}}|{{which}}) {{predicate}}": 0.7,
        "{whole}({what}|{which}|{which}) {predicate}": 8,
    },
    count_with_predicate={
        "how many (of {phrase}|{bare}|{bare}) {predicate}": 4,
        f"{{telling}}(how many {{kind}} {_AT} {{x}}|{_AT} {{x}} how many {{kind}}) {{predicate}}": 2,
    },
    count={
        f"{_TELL} (the|the|) (total|overall|||) (number|number|count|amount|total) of {{bare}}": 5,
        "(count|count|count up|tally|total up) {phrase}": 2,
        "how many {bare} (are there|exist|are listed||)": 2,
        "{bare} (count|how many|in number)": 0.5,
        "how many {noun} (does|did|do) {x} have": 2,
        "{telling}how many {kind} (does|did|do) {x} have": 2,
        f"{{telling}}how many {{kind}} {{be}} (there|) {_AT} {{x}}": 1.5,
        "{telling}{x} has how many {kind}": 0.4,
    },
    total={
        f"{_TELL} (the|the|) (total|total|combined|summed|overall|cumulative|sum of the|sum of) {{role}} (of|of|for|across) {{phrase}}": 4,
        f"{{telling}}{_TELL} (the|) (total|combined|sum of) {{role}} {_AT} {{x}}": 1,
        "(add up|sum|sum up|total) the {role} of {phrase}": 1,
        "{asked} (in total|altogether|combined|added up|all together|in all|put together)": 1.5,
    },
    average={
        f"{_TELL} (the|the|) (average|average|average|mean|avg) {{role}} (of|of|for|among|across) {{phrase}}": 4,
        f"{{telling}}{_TELL} (the|) (average|mean|avg) {{role}} {_AT} {{x}}": 1.5,
        "{telling}{x} (s|) (average|mean) {role}": 0.5,
        "({asked} on average|on average {asked})": 2,
        "(average|the average of) the {role} of {phrase}": 0.4,
    },
    extreme_value={
        f"{_TELL} the {{amount}} {{role}} (of|among|for) {{phrase}}": 1,
        f"{{telling}}(what is|what s|) the {{amount}} {{role}} {_AT} {{x}}": 0.5,
    },
    commonest={
        "{wh} {does} the most {inner}": 3,
        "(the|) {kind} (with|{doing}) the (most|largest number of) {inner}": 1.5,
        "{wh} {does} more {inner} than (anyone else|any other)": 0.5,
        "{wh} has the most {inner}": 1,
        "(what is|) the (most common|most frequent|commonest|usual) {noun} (of|among|in) {inner}": 2,
    },
    whole_type={
        "{list} (all|all|all the|all of the|every|the|each|) {kind}": 5,
        f"{{list}} (all|all the|every|the) {{kind}} ({_KNOWN}|you have|you know|there are)": 1,
        f"{{which}} (are there|exist|do you have|do you know|do you know about|are known|are available|are covered|are {_KNOWN}|do we have)": 4,
        "(what|who) are (all the|the|the different|the possible) {kind}": 1.5,
        "(all|every|all the) {kind} (||you have)": 1,
        "({list}|i want|i need|) (a|the|) (full|complete|whole||) list of (all|) {kind}": 1.5,
        "({kind} list|enumerate the {kind})": 0.4,
    },
    whole_type_count={
        f"how many (||different) {{kind}} (are there|are there|exist|do you have|do we have|you have|there are|are {_KNOWN}|{_KNOWN}|) (||{_KNOWN})": 5,
        f"{_TELL} (the|) (total|overall||) (number|count) of {{kind}} (|||{_KNOWN})": 4,
        "(count (all|the|all the|) {kind}|{kind} count|total {kind})": 2,
    },
    one_of_two={
        "{implied}(which|who|which one|what) {be} (the|) {degree} {x} or {y}": 3,
        "{implied}(of|between) {x} and {y} (which|who) {be} {degree}": 1,
        "{implied}{be} {x} or {y} {degree}": 0.5,
        "(which|who) has (a|the) {amount} {role} {x} or {y}": 1.5,
        "(which|who) has {more} {own} {x} or {y}": 1.5,
    },
    twins={
        "({list}|) {the} {kind} (both|||) {acting} {joined} {second_doing} {x}": 2,
        "{wh} (both|||) {acts} {joined} {second_doing} {x}": 1,
        "{wh} {aux} {x} (both||) {stem} {joined} {second_do}": 2,
        "({list}|) {the} {kind} {that} {x} (both||) {done} {joined} {second_do}": 1,
        "{wh} {be} {x} (a|the) {role} {joined} (a|the) {second_role} (of|on|)": 0.7,
    },
    twin_joins=("and|and also|as well as", "or", "but not|but did not|and not|but never"),
    of_a_record={
        "(what|which) {noun} (did|does|has) {x} (get|have|receive|{light}) (in|for|on|at|from|with) {y}": 3,
        "(what is|what was|) ({x} s {noun}|the {noun} (of|for) {x}) (in|for|on|at|with|and) {y}": 3,
        "{wh} (got|had|has|received|{light}) (a|an|) {x} (in|for|on|at|from) {y}": 1.5,
        "{x} {y} {noun}": 0.5,
    },
    through_a_record={
        "(what|which) {noun} (did|does|has) {x} (get|have|take|{light})": 2,
        "({list}|what are|) ({x} s {noun}|the {noun} (of|for|in) {x})": 2,
        "{wh} (got|had|has|took|takes|{light}|is in) {x}": 2,
    },
    statements={
        "{x} {done} (the|||) ({noun}|||) {y}": 2,
        "{x} {done} {y}": 2,
        "{y} {does} {x}": 2,
        "{y} {be} (the|a|one of the) {noun} of {x}": 1,
        "({x} s {noun}|the {noun} of {x}) {be} {y}": 1,
        "{category}{x} {be} (a|an|) {y} ({own}|)": 1.5,
    },
    statements_of_measure={
        "{implied}{x} {be} {bound}": 1,
        "{x} {acts} {bound}": 1,
        "{dated}{x} came out {bound}": 0.5,
    },
    whether={
        "{aux} {x} (ever|really|also||||||) {do} {y}": 6,
        "{aux} {x} {do} (the|a|) {noun} {y}": 1,
        "{be} {y} {doing} {x}": 2,
        "{be} {y} (the|the|a|one of the|among the|in the) {noun} (of|of|in|on|for) {x}": 3,
        "{be} ({x} s {noun}|the {noun} of {x}) {y}": 2,
        "(does|did) {x} have (the|a|) ({noun} {y}|{y} as (a|its|) {noun}|{y} {noun})": 1.5,
        "{be} {y} the {kind} (that|) {x} {done}": 0.7,
        "{category}({be} {x} (a|an|a kind of||) {y}|(does|would) {x} count as a {y}) ({own}||)": 4,
        f"{{telling}}{{be}} {{x}} (a {{own}}|||) {_AT} {{y}}": 2,
    },
    whether_of_measure={
        "{implied}{be} {x} {bound}": 3,
        "{be} ({x} s {role}|the {role} of {x}) {bound}": 2,
        "{aux} {x} {stem} {bound}": 2,
        "does {x} have (a|an) {role} (of|) {bound}": 1,
        "{dated}did {x} come out {bound}": 0.5,
    },
    whether_among={"{be} {y} (one of|among||) {phrase}": 1},
    whether_any={
        "{aux} {x} {do} any {kind}": 2,
        "(are there any|is there a|do you have any) {bare}": 2,
        "does {x} have (a|any) {noun}": 1,
    },
    whether_true={
        "(is it (true|correct|the case)|am i right|can you confirm|confirm|verify) (that|that|) {statement}": 3,
        "(check|tell me|do you know|i wonder|can you (check|tell me)|i want to know) (if|whether) {statement}": 3,
        "{statement} (right|correct|true or false|yes or no|isn t it|didn t it|doesn t he|is that (right|true))": 3,
        "(true or false|yes or no) {statement}": 1,
    },
    facts={
        f"(tell me|talk|teach me|tell me {_INFO}|what can you tell me|what do you know|what is known|i m curious) about {{x}}": 5,
        f"({{list}}|i want|i need|any|is there any|got any|||) (some|the|all||) {_INFO} (you have|you know||||) (about|about|on|on|for|regarding) {{x}}": 5,
        "(describe|summarize|summarise|look up|introduce|explain|search for|show|profile) {x} (||||for me)": 3,
        "({list}|) (a|an|the|) (profile|summary|overview|description|rundown|record|bio) (of|on|for) {x}": 2,
        "{x} (profile|details|info|information|facts|summary|overview|||)": 2,
        "(who|what) (is|is|was|s|exactly is) {x}": 2,
        "((what do you have|what have you got|show what you have|what does the graph say|what is there) (on|about)) {x}": 1.5,
    },
    connection={
        f"(how|how|in what way) (are {{x}} and {{y}} {_LINKED}|is {{x}} {_LINKED} (to|with) {{y}}|does {{x}} (relate|connect|link) to {{y}})": 5,
        f"({{list}}|explain|describe|what is|what is|what s|is there|) (the|the|a|any|) {_LINK} (between {{x}} and|between {{x}} and|from {{x}} to|of {{x}} (to|with)) {{y}}": 5,
        "what (connects|links|ties|joins|relates) {x} (and|to|with) {y}": 2,
        "what (do {x} and {y} have (in common|to do with each other)|(does|has) {x} (have|got) to do with {y})": 1.5,
        f"(show me|tell me|explain|find out|work out|) (how|whether) ({{x}} and {{y}} are {_LINKED}|{{x}} (relates|is {_LINKED}) to {{y}})": 2,
        f"(are {{x}} and {{y}} {_LINKED}|{{x}} and {{y}} (what s the|) {_LINK}|what is {{x}} s {_LINK} (to|with) {{y}})": 1.5,
        "(how (do i|do you|to) get from|connect|trace) {x} to {y}": 0.6,
    },
    unsupported={
        "(why|how come|for what reason|how) ({aux} {x} {do}|{x} {done}) {y}": 3,
        "(why {aux} {x} {stem}|what made {x} {light} (the|his|its) {kind}|how did {x} (end up|come to be|get) (at|in|with) {y})": 1.5,
        "(what is the|) (median|variance|standard deviation|range|spread|distribution|mode) (of the|) ({role}|{stray}) (of {phrase}|at {x})": 2.5,
        "(what|what is the|the) (percentage|percent|share|proportion|fraction|ratio|part) of {phrase} ({be} {y}|{be} {adjective}|)": 2.5,
        "what is the (ratio|difference|gap) (of|between) {y} (to|and) {phrase}": 0.7,
        "(group|sort|rank|break down|order|compare|plot) {phrase} (by|with|against) ({role}|{stray})": 1,
        "how many {kind} (does|did) (each|every) ({own}|{stray}) (in|at|of) {x} have": 0.7,
        "{question} (and|and|also|and also|) {second_question}": 4,
        "(should i|do you like|would you recommend|delete|change|add|remove|write a (poem|story) about|is it worth seeing) {x}": 1,
    },
    chatter={
        "(hi|hello|hey|hey there|good (morning|evening|night)|bye|goodbye|thanks|thank you|ok|yes|no|help|test|sorry|wow) (||there|a lot|again)": 2,
        "(who|what|how|where) are you (||today|doing)": 0.7,
        "(are you|i am|i m|this is|you are|that s) (a {stray}|{adjective})": 1,
        "(can you|could you|please|) ({light}|{foreign}) (me|) (a|some|my|the) {stray}": 2,
        "(how (do i|can i|to)|should i|what should i) ({light}|{foreign}) (a|my|the|) {stray}": 2,
        "(what is|who is|where is|when is|tell me about|explain|what s) (the|a|my|) ({adjective}||) {stray} (||of the {stray}|today)": 3,
        "(who|what|when did the {stray}) {foreign_does} (the|a|) {stray}": 1.5,
        "((which|what) is the {superlative} {stray}|is a {stray} a {stray}|how (far|big|long|old) is (the|a) {stray})": 2,
        "({adjective}|my|) {stray} ({foreign_does}|{stray}|)": 1,
    },
)
