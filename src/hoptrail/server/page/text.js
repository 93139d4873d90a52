// Everything that the page says, in English and Chinese.

const number = (value) => value.toLocaleString("en");

const ENGLISH = {
  otherLanguage: "中文",
  about: (kb) => `${kb.name} · ${number(kb.facts)} facts · ${number(kb.entities)} entities`,
  tokenNeeded: "This server needs its token.",
  wrongToken: "That token was not accepted.",
  unlock: "Open",
  unreachable: "The server did not respond. Is it still running?",
  busy: "The server is busy. Try again in a moment.",
  mode: "Kind of question",
  askMode: "Question",
  chooseMode: "Multiple choice",
  ask: "Ask",
  choose: "Choose",
  working: "Working…",
  question: "Question",
  placeholder: "Ask in plain words, and see the facts behind the answer",
  names: "Names in the graph",
  choices: "Choices, one a line",
  fewChoices: "Give at least two choices, one a line.",
  infer: "Add likely answers that the graph does not state",
  examples: "Try asking",
  result: "Result",
  answers: (total) => (total === 1 ? "Answer" : `${number(total)} answers`),
  basis: "Based on",
  connection: "Connection",
  neighbours: (total) => `Related entities and values: ${number(total)}`,
  yes: "Yes",
  no: "No",
  notStated: "The graph does not state it.",
  inferred: (share) => `inferred, ${share}`,
  inferredNote: "The graph does not state this answer; these facts make it likely.",
  more: (count) => `Show more (${number(count)} left)`,
  truncated: "The work limit cut the search short, so there may be more.",
  corrected: (typed, label) => `Took “${typed}” to mean ${label}.`,
  source: (file, line) => `${file}, line ${line}`,
  unknown: "The graph cannot answer this",
  hints: {
    no_entity: "Name something that is in the graph. Names appear as you type.",
    unknown_name: "Check the spelling, or type the start of the name to see what there is.",
    ambiguous: "Pick the one that you mean.",
    no_relation: "Try other words, or look at what the graph does hold.",
    no_fact: "The fact may still be true; this graph just does not hold it.",
    unsupported: "Try a simpler question, or one part at a time.",
    unsure: "Try wording it with the names of the graph's relations.",
    limit: "Try a narrower question.",
  },
  reasons: {},
  suggestions: "Did you mean",
  holds: "See what the graph holds on",
  relations: "The graph's relations include",
  reading: "Read as",
  confidence: (share) => `${share} confident`,
  something: "something",
  those: "those",
  then: "), then ",
  again: ", and so on to the end",
  howMany: "how often ",
  operators: {
    " and ": " and ", "count of ": "how many ", "any of ": "whether there is any ",
    "facts of ": "the facts of ", "connection of ": "the connection between ",
  },
  others: "Not what you meant?",
  readings: "Did you mean one of these?",
  teach: "I meant this",
  picked: "Saved",
  saved: "Saved as an example. It takes effect after the next “hoptrail train”.",
  teachingOff: "To teach by picking a reading, start the server with --corrections.",
  likeliest: "Likeliest choice",
  bases: {
    stated: "The graph states it.",
    related: "Related facts speak for it; the graph does not state it outright.",
    text: "This is the language model's guess. No fact in the graph speaks for it.",
    none: "Nothing in it speaks for one choice over another.",
  },
  noSupport: "No fact in the graph speaks for this choice.",
  evidence: "Evidence",
  clickNode: "Select a node for its facts",
  drawing: "The evidence as a graph. The same facts are listed under each answer.",
  close: "Close",
  noFacts: "The graph states no facts about it.",
  moreFacts: (count) => `${count} more`,
  moreGroups: (count) => `${number(count)} more relations are not shown.`,
};

const CHINESE = {
  otherLanguage: "English",
  about: (kb) => `${kb.name} · ${number(kb.facts)} 条事实 · ${number(kb.entities)} 个实体`,
  tokenNeeded: "此服务需要令牌。",
  wrongToken: "令牌不正确。",
  unlock: "进入",
  unreachable: "服务没有响应，请确认它仍在运行。",
  busy: "服务繁忙，请稍后再试。",
  mode: "题型",
  askMode: "问答",
  chooseMode: "选择题",
  ask: "提问",
  choose: "作答",
  working: "处理中…",
  question: "问题",
  placeholder: "直接提问，查看答案和依据",
  names: "图谱中的名称",
  choices: "选项，每行一个",
  fewChoices: "请至少给出两个选项，每行一个。",
  infer: "加入图谱未记载的推测答案",
  examples: "试着问",
  result: "结果",
  answers: (total) => (total === 1 ? "答案" : `${number(total)} 个答案`),
  basis: "依据",
  connection: "联系",
  neighbours: (total) => `${number(total)} 个相关项`,
  yes: "是",
  no: "否",
  notStated: "图谱中没有这样的记载。",
  inferred: (share) => `推测 ${share}`,
  inferredNote: "图谱没有记载这个答案，它由以下事实推测而来。",
  more: (count) => `显示更多（还有 ${number(count)} 个）`,
  truncated: "搜索达到了工作量上限，可能还有其他答案。",
  corrected: (typed, label) => `已将“${typed}”理解为“${label}”。`,
  source: (file, line) => `${file} 第 ${line} 行`,
  unknown: "图谱无法回答这个问题",
  hints: {
    no_entity: "请提到图谱中的某个名称，输入时会有提示。",
    unknown_name: "请检查写法，或输入名称的开头查看提示。",
    ambiguous: "请选择你指的那一个。",
    no_relation: "请换一种说法，或看看图谱里有什么。",
    no_fact: "这不代表事实不存在，只是图谱没有记载。",
    unsupported: "请试试更简单的问法，或分几次提问。",
    unsure: "请试着用图谱中的关系名称来提问。",
    limit: "请缩小问题的范围。",
  },
  // The server's own sentence is English.
  reasons: {
    no_entity: "问题中没有图谱里的名称。",
    unknown_name: "问题中有图谱里没有的名称。",
    ambiguous: "有多个实体叫这个名字。",
    no_relation: "图谱中没有与问题对应的关系。",
    no_fact: "问题已理解，但图谱中没有相应的事实。",
    unsupported: "这个知识库还不能理解这样的问题。",
    unsure: "没有哪一种理解有足够的把握。",
    limit: "问题超出了长度或工作量上限。",
  },
  suggestions: "你是不是指",
  holds: "查看图谱中的相关事实",
  relations: "图谱中的关系有",
  reading: "理解为",
  confidence: (share) => `置信度 ${share}`,
  something: "某项",
  those: "它们",
  then: ")，再求 ",
  again: "，依此类推",
  howMany: "数量 ",
  operators: {
    " and ": " 且 ", " or ": " 或 ", "not ": "排除 ", "that of ": "", "count of ": "计数 ", "any of ": "是否存在 ",
    "facts of ": "全部事实 ", "connection of ": "彼此的联系 ", "whether ": "判断 ", " fits ": " 是否满足 ",
    "largest by ": "取最大：", "smallest by ": "取最小：", "commonest of ": "取最常见的 ",
    "sum of ": "求和：", "average of ": "求平均：", " of (": "，范围 (", " over (": "，范围 (",
  },
  others: "理解得不对？",
  readings: "你想问的是其中之一吗？",
  teach: "是这个意思",
  picked: "已保存",
  saved: "已保存为示例，下次运行“hoptrail train”后生效。",
  teachingOff: "启动服务时加上 --corrections，即可通过选择来纠正。",
  likeliest: "最可能的选项",
  bases: {
    stated: "图谱中有明确的记载。",
    related: "有相关事实支持，但图谱没有直接记载。",
    text: "这是语言模型的猜测，图谱中没有支持它的事实。",
    none: "图谱中没有能区分这些选项的事实。",
  },
  noSupport: "图谱中没有支持这个选项的事实。",
  evidence: "证据",
  clickNode: "点击节点查看它的事实",
  drawing: "证据图。相同的事实也列在各个答案之下。",
  close: "关闭",
  noFacts: "图谱中没有关于它的事实。",
  moreFacts: (count) => `还有 ${count} 个`,
  moreGroups: (count) => `另有 ${number(count)} 种关系未显示。`,
};

const LANGUAGE = "hoptrail-language";
const isChinese = () => (localStorage.getItem(LANGUAGE) ?? navigator.language).startsWith("zh");

export let say = ENGLISH;

export function applyLanguage() {
  say = isChinese() ? CHINESE : ENGLISH;
  document.documentElement.lang = isChinese() ? "zh-Hans" : "en";
  for (const element of document.querySelectorAll("[data-text], [data-label]")) {
    const { text, label, placeholder } = element.dataset;
    if (text) element.textContent = say[text];
    if (label) element.ariaLabel = say[label];
    if (placeholder) element.placeholder = say[placeholder];
  }
}

export function switchLanguage() {
  localStorage.setItem(LANGUAGE, isChinese() ? "en" : "zh");
  applyLanguage();
}

/** Never 100% for what is short of certain. */
export const percent = (share) => `${share < 1 ? Math.min(99, Math.round(100 * share)) : 100}%`;

/** `written_by`, `HAS_PART` and `placeOfBirth` as words. */
export function relationWords(name) {
  if (/\s/.test(name)) return name;
  return name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").replaceAll("_", " ").toLowerCase();
}

export const explain = (error) => ({ 0: say.unreachable, 503: say.busy })[error.status] ?? error.message;
