"""Chinese frames for counts, comparisons and the other operators."""

from hoptrail.retrieval.reading import Link
from hoptrail.synthesis.grammar import Grammar, Scale

_UNIT = "(个|个|个|门|位|名|所|部|本|家|种|首|款|条)"
_HOW_MANY = f"(多少|多少{_UNIT}|几{_UNIT})"
_WHICH = f"(哪些|哪些|哪{_UNIT}|哪一{_UNIT}|哪几{_UNIT})"
_IN_ALL = "(一共|总共|共|加起来|总计||||)"
_NUMBER = "(数量|数量|总数|个数|数目|人数|总人数|数)"
_WHAT_IS = "(是多少|是多少|有多少|为多少|是几||)"
_AMONG = "(中|里|里|里面|当中|之中)"
_EITHER = "(或|或|或者|或者|或是)"
_AND = "(和|和|与|跟|同)"
_LINK = "(关系|关系|联系|关联|关系路径|连接|渊源)"
_ASK = "(吗|吗|吗|么|吧|对吗|对不对|是吗|是不是|没有)"
_SUCH = "(的|的|类的|方面的|{role}的)"
_INDIRECTLY = "(直接或间接|直接和间接|直接间接|递归|逐级|逐层|一层层|层层|各级|各层|所有层级)"

CHINESE_GRAMMAR = Grammar(
    scales={
        ("年龄", "岁数"): Scale("大|老|年长", "小|年轻", "最年长|最老|年纪最大", "最年轻|年纪最小", "岁"),
        ("价格", "售价", "单价", "费用"): Scale("贵", "便宜", "最贵", "最便宜", "元|块"),
        ("身高", "高度", "海拔"): Scale("高", "矮|低", "最高", "最矮|最低", "米"),
        ("长度", "时长"): Scale("长", "短", "最长", "最短"),
        ("重量", "体重"): Scale("重", "轻", "最重", "最轻"),
        ("面积", "大小", "容量"): Scale("大", "小", "最大", "最小"),
        ("评分", "得分"): Scale("好", "差", "最好", "最差", "分"),
    },
    time_scale=Scale("晚|新", "早", "最晚|最新|最近|最后", "最早|最早|最先|第一个|最老"),
    birth_scale=Scale("年轻|小", "年长|大", "最年轻", "最年长|最老"),
    birth_words=("出生", "生日", "生年"),
    amount_scale=Scale("高|大|多", "低|小|少", "最高|最高|最大|最多", "最低|最低|最小|最少"),
    count_scale=Scale("多", "少", "最多|最多|最多|最高|最大|排第一|第一", "最少|最少|最低"),
    bounds={
        Link.MORE: "((超过|超过|大于|多于|高于|不止|超出|>){y}{unit}|比{y}{unit}(多|大|高))",
        Link.LESS: "((少于|小于|低于|不到|不足|不满|<){y}{unit}|比{y}{unit}(少|小|低))",
        Link.AT_LEAST: "((至少|至少|不少于|不低于|不小于|大于等于|达到|起码|最少){y}{unit}|(在|){y}{unit}(以上|及以上|或以上))",
        Link.AT_MOST: "((至多|不超过|不多于|不高于|不大于|小于等于|最多|最多只有){y}{unit}|(在|){y}{unit}(以下|及以下|以内))",
        Link.EQUAL: "(正好|恰好|只有|刚好|等于){y}{unit}",
        None: "((在|介于|)({y}(到|至|和|与){z}){unit}(之间|之间|)|{y}到{z}{unit})",
    },
    time_bounds={
        Link.MORE: "((在|){y}(年|年|)(以后|之后|后)|晚于{y}(年|))",
        Link.LESS: "((在|){y}(年|年|)(以前|之前|前)|早于{y}(年|))",
        Link.AT_LEAST: "((从|自|){y}(年|)(起|以来|开始|及以后)|不早于{y}(年|))",
        Link.AT_MOST: "((截至|截止到|不晚于){y}(年|)|{y}(年|)及以前)",
        None: "(在|从|){y}(年|)(到|至){z}(年|)(之间|期间|)",
    },
    scale_bounds={Link.MORE: "比{y}{unit}(更|还|){more}", Link.LESS: "比{y}{unit}(更|还|){less}"},
    transitive_words=("先修", "前置", "依赖", "包含", "子类", "上位", "下位", "组成"),
    all_words=("所有", "全部"),
    lineage={("父亲", "父母"): ("祖先", "后代|子孙"), ("子女", "儿子"): ("后代|子孙", "祖先")},
    either=f"{{x}}{_EITHER}{{y}}",
    how_many=_HOW_MANY,
    narrowed={
        "{does}{x}的{sought}": 1,
        "{x}{done}的{sought}": 1,
        f"{{category}}{{x}}({_SUCH}|){{sought}}": 2,
        "{does}{x}": 1,
        "(是|由|是由){x}{done}的": 1,
        f"{{category}}是{{x}}{_SUCH}": 1,
    },
    excluded={
        "(不|没|没有|未){does}{x}": 2,
        "(不是|不由|不是由|没有|没|并非){x}{done}(的|的|)": 3,
        f"{{category}}(不是|不属于|不算){{x}}({_SUCH}|)": 3,
        "{role}不是{x}": 0.5,
        "{x}(没|没有|不|未){done}(过|)的{sought}": 1.5,
        "(不是|非|没有){x}{done}的{sought}": 1,
        f"{{category}}(非|不是|不属于){{x}}({_SUCH}|类){{sought}}": 1.5,
        "(除了|除去|除|不算|抛开){x}({done}的|的{kind}|{done}的{kind})(以外|之外|外|||){question}": 2,
        f"{{category}}(除了|除去|除|不算){{x}}({_SUCH}|)(以外|之外|外|||){{question}}": 2,
        "{question}(排除|去掉|不要|不包括|不含|不算|剔除|但不是){x}({done}的|{done}的|的)": 2,
        f"{{category}}{{question}}((排除|去掉|不要|不包括|不含){{x}}({_SUCH}|)|{{x}}(的|)(除外|不算))": 2,
    },
    excluded_itself={"除了{x}(以外|之外|){question}": 2, "{question}(不包括{x}|{x}除外)": 1},
    compared={
        "{role}{bound}": 3,
        "{role}{bound}的{sought}": 3,
        "{implied}{bound}": 1,
        "{implied}{bound}的{sought}": 2,
        "{dated}(是|){bound}{acts}(的|)": 2,
        "{dated}{bound}{acts}的{sought}": 2,
        "{dated}{bound}{question}": 1,
    },
    compared_with_entity={
        "{implied}比{x}(更|还|){degree}": 2,
        "{role}比{x}(更|){amount}": 2,
        "{role}比{x}{amount}的{sought}": 1,
        "{implied}比{x}{degree}的{sought}": 1,
    },
    by_count={},
    compared_by_count={
        f"({{own}}|{{own}}|{{done}}{{own}}|{{done}}的{{own}}|{{done}}|{{does}})({_NUMBER}|{_NUMBER}|){{bound}}({_UNIT}||)": 4,
        f"({{own}}|{{done}}{{own}}|{{done}}|{{does}})({_NUMBER}|{_NUMBER}|){{bound}}({_UNIT}||)的{{sought}}": 3,
        f"{{named}}(有|){{bound}}{_UNIT}{{own}}": 2,
        f"{{named}}(有|){{bound}}{_UNIT}{{own}}的{{sought}}": 1.5,
        f"{{does}}(了|){{bound}}{_UNIT}{{own}}": 1,
        f"{{at_least}}(至少|起码|最少)({{does}}了|有){{y}}{_UNIT}{{own}}": 3,
        f"{{at_most}}(至多|最多|最多只)({{does}}了|有){{y}}{_UNIT}{{own}}": 3,
        f"(有|){{bound}}{_UNIT}({{own}}|人)(在|){{done}}": 1,
    },
    extreme={
        "{implied}{degree}的{sought}": 3,
        "{implied}{degree}": 3,
        "{role}{amount}": 3,
        "{role}{amount}的{sought}": 3,
        "{dated}({acts}(得|时间|){degree}|{degree}{acts})": 1.5,
        "{dated}{degree}{acts}的{sought}": 1.5,
    },
    extreme_by_count={
        f"({{own}}|{{own}}|{{done}}{{own}}|{{done}}的{{own}}|{{does}}的{{own}}|{{done}}|{{does}})({_NUMBER}|){{most}}": 4,
        f"({{own}}|{{own}}|{{done}}{{own}}|{{does}}{{own}}|{{done}}|{{does}})({_NUMBER}|){{most}}的{{sought}}": 4,
        "{done}的人{most}": 1,
        "(有|{does}了){most}的{own}": 0.7,
    },
    to_the_end={
        f"{_INDIRECTLY}(的|)(所有|全部|){{sought}}": 3,
        f"(请|){_INDIRECTLY}(地|展开|){{question}}": 2,
        "(完整|整条|整个){sought}链(上的{kind}|)": 1,
        "{question}(包括间接的|含间接的|直接间接都要|直接的和间接的|一直到底|追溯到底|一直往前追溯|不限层级)": 2,
        "(算上间接的|包括间接的|不管隔几层|不论多少层|无论直接还是间接){question}": 1.5,
    },
    inexpressible={
        "({foreign}过{stray}|有{stray}|{stray}|没有{stray})的{sought}": 3,
        "({foreign}(过|了){stray}|有{stray}|是{stray}的)": 3,
        "(第二|第三|倒数第二|前三|前五|排名第二)({superlative}|个|)的{sought}": 2,
        "{stray}(最多|最高|最低|最大)的{sought}": 1.5,
        "({stray}(最多|最高|最低)|排第二|{foreign_degree})": 1.5,
        "{foreign_degree}的{sought}": 1,
        "{question}(按{role}(分组|排序)|每个{role}分别|为什么)": 1,
    },
    with_predicate={
        f"{{phrase}}{_AMONG}(有|)({_WHICH}|{_WHICH}|{{what}}|{{which}})(的||){{predicate}}": 4,
        f"{{phrase}}({_AMONG}|){{predicate}}的(是{_WHICH}|有哪些|是{{what}}|{{kind}}|一{_UNIT})": 3,
        "{telling}(在|){x}(的|有||){which}(的||){predicate}": 4,
        "{telling}{x}{predicate}的{kind}(有哪些|是{what}||)": 2,
        "{whole}(有||){which}(的||){predicate}": 8,
    },
    count_with_predicate={
        f"{{phrase}}({_AMONG}|)(有|){_HOW_MANY}{{predicate}}": 2,
        f"{{phrase}}{_AMONG}{{predicate}}的有{_HOW_MANY}": 1.5,
        f"{{telling}}{{x}}有{_HOW_MANY}{{kind}}(的||){{predicate}}": 3,
        f"{{whole}}有{_HOW_MANY}{{kind}}{{predicate}}": 4,
    },
    count={
        f"(统计|统计一下|数一下|帮我数一下|算一下|||||){{phrase}}{_IN_ALL}有{_HOW_MANY}": 4,
        f"(统计|统计一下||||){{phrase}}(的|){_NUMBER}{_WHAT_IS}": 4,
        f"{{x}}(的|){{done}}{_NUMBER}{_WHAT_IS}": 1.5,
        f"{{x}}{_IN_ALL}{{done}}(了|过|){_HOW_MANY}{{kind}}": 2,
        f"{{telling}}{{x}}{_IN_ALL}(有|有|还有){_HOW_MANY}{{kind}}": 3,
        f"{{x}}{_IN_ALL}有{_HOW_MANY}({{kind}}|人)(在|){{does}}": 1,
        f"(有|){_HOW_MANY}{{kind}}(在{{x}}{{does}}|(是|由){{x}}{{done}}的|(在|){{does}}{{x}})": 2,
    },
    total={
        f"{{phrase}}的({{role}}(总和|之和|合计|加起来|总计|一共)|总{{role}}){_WHAT_IS}": 1,
    },
    average={
        f"({{phrase}}|{{phrase}}|{{x}})(的|)(平均{{role}}|{{role}}(平均|的平均值|均值)){_WHAT_IS}": 1,
    },
    extreme_value={f"{{phrase}}(的|{_AMONG})({{amount}}(的|){{role}}|{{role}}{{amount}})是多少": 1},
    commonest={
        "{wh}{does}(的|){inner}最多": 2,
        "{does}{inner}最多的{kind}(是{what}|)": 2,
        f"{{inner}}{_AMONG}(最常见|出现最多)的{{kind}}(是{{what}}|)": 1,
    },
    whole_type={
        "({list}|显示|给出|)(所有|全部)(的|){kind}": 4,
        "(这里|数据库里|图谱里|)(都|一共||)有(哪些|什么|哪几个|啥){kind}": 4,
        "(把|)(所有|全部)(的|){kind}(都|)(列出来|列一下|有哪些|是什么)": 2,
        "{kind}(列表|清单|(都|)有哪些)": 1.5,
    },
    whole_type_count={
        f"(这里|数据库里|图谱里|||){_IN_ALL}有{_HOW_MANY}{{kind}}": 4,
        f"{{kind}}(的|){_NUMBER}{_WHAT_IS}": 3,
        f"(全部|所有|统计一下||){{kind}}{_IN_ALL}有{_HOW_MANY}": 2,
    },
    one_of_two={
        f"{{implied}}{{x}}{_AND}{{y}}(哪个|谁)(更|比较){{degree}}": 2,
        f"{{x}}{_AND}{{y}}(哪个|谁)(的|){{role}}(更|){{amount}}": 2,
        f"{{x}}{_AND}{{y}}(哪个|谁)(的|){{own}}(更|){{more}}": 1.5,
    },
    twins={"{x}(既|){done}{joined}{second_done}的{kind}(有哪些|)": 1},
    twin_joins=("又|并且|且", "或|或者", "但没|但没有|却没"),
    of_a_record={"{x}(的|在|){y}(的|){noun}是{what}": 3, "{wh}的{x}是{y}": 1, "{wh}在{x}(得了|是){y}": 1},
    through_a_record={"{x}(的{noun}(有哪些|是{what})|{light}了{which})": 2, "{wh}{light}了{x}": 1},
    statements={
        "{x}{done}(了|过|){y}": 3,
        "{y}{does}(了|过|){x}": 2,
        "{y}(是{x}{done}的|由{x}{done})": 2,
        "{y}是{x}的({noun}|{noun}|{kind})": 2,
        "{x}的{noun}(是|里有|包括){y}": 2,
        "{category}{x}(是|属于){y}(的|)": 1,
    },
    statements_of_measure={
        "{x}的{role}{bound}": 2,
        "{implied}{x}{bound}": 1,
        "{dated}{x}是{bound}{acts}的": 1,
    },
    whether={
        "{x}(是否|有没有|是不是){done}(了|过|){y}": 3,
        "{y}(是否|有没有|是不是){does}(了|过|){x}": 2,
        "{y}(是不是|是否是|是否为){x}(的{noun}|{done}的)": 2,
        "{x}的{noun}(是不是|是否是|里有没有|是否包括){y}": 2,
        "{telling}{x}(有没有|是否有){y}(这个{kind}|)": 1,
    },
    whether_of_measure={"{x}的{role}(是否|是不是|有没有){bound}": 1},
    whether_among={
        f"({{y}}(是不是|是否是){{phrase}}|{{y}}是{{phrase}}吗|{{phrase}}{_AMONG}(有没有{{y}}|有{{y}}吗))": 1
    },
    whether_any={"({x}有没有{noun}|{x}有{noun}吗|有没有{phrase})": 1},
    whether_true={f"{{statement}}{_ASK}": 6, "(是不是|是否|确认一下){statement}": 1},
    facts={
        "(介绍一下|介绍|说说|讲讲|给我讲一下|跟我说说|能说说|聊聊|描述一下|查一下|了解一下){x}": 5,
        "({list}|给出|我想了解|||){x}的(信息|资料|情况|详情|简介|相关信息|全部信息|基本情况|所有资料)(||有哪些|是什么)": 5,
        "({list}|有哪些|)(关于{x}|(和|与){x}(有关|相关))的(所有|全部|)(信息|事实|资料)": 2,
        "({x}(是什么|是谁|是什么情况|怎么样|)|什么是{x}|你(对{x}(了解|知道)多少|了解{x}吗)|有{x}的(哪些|什么)(信息|资料))": 4,
    },
    connection={
        f"({{list}}|说明|解释|||||){{x}}{_AND}{{y}}(之间|)(的|的|有什么|是什么|有何|啥|是怎样的|有没有){_LINK}(||是什么)": 8,
        f"{{x}}{_AND}{{y}}(是|)(怎么|如何|通过什么)(联系起来|关联|相连|连上|连接)(的|)": 2,
        f"({{x}}(通过什么|怎么){_AND}{{y}}(相连|有关|联系)|从{{x}}到{{y}}的({_LINK}|路径)(是什么|))": 1.5,
    },
    unsupported={
        "(为什么{x}|{x}为什么|{x}是怎么){done}{y}": 2,
        "{phrase}的({role}|{stray})(中位数|方差|分布|众数)(是多少|)": 1,
        f"{{phrase}}{_AMONG}{{y}}(的|)(占比|比例|百分比|占多少)": 1.5,
        "{phrase}(各|分别|每个)有多少{stray}": 0.7,
        "{question}(还有|另外|以及|){second_question}": 2,
        "(推荐一下|你喜欢|删除|写一首诗给){x}": 0.5,
    },
    chatter={
        "(你好|您好|早上好|晚安|再见|谢谢|好的|哈哈|在吗|你是谁|帮助|测试)": 2,
        "(怎么|如何|帮我|我想|能不能){foreign}{stray}": 2,
        "(什么是{stray}|{stray}是什么|今天{stray}怎么样|{stray}在哪里|讲个{stray})": 3,
        "({superlative}的{stray}是什么|谁{foreign}了{stray})": 1.5,
    },
)
