import sqlite3
import tomllib

import pytest
import xlsxwriter

from hoptrail import HoptrailError
from hoptrail.formats.mapping import parse_options
from hoptrail.indexing import read_contents

STAFF = "id,name,room_id,desk\n17,Ada,18,17\n18,Bo,17,18\n"
ROOMS = "id,floor\n17,2\n18,3\n"
OFFICE = {"staff.csv": STAFF, "rooms.csv": ROOMS}
SCHOOL = {
    "students.csv": "student_id,first name,last name\n1,Ada,Byron\n2,Bo,Lund\n",
    "courses.csv": "course_id,title\n1,Algebra\n2,Botany\n",
}


def relations(kb):
    return {relation.id: relation for relation in kb.names.graph.schema.relations}


def test_employee_17_is_not_room_17(build, facts_of, caplog):
    kb = build(OFFICE, key="id")
    assert facts_of(kb) == {
        *(
            "Ada room room 18",
            "Bo room room 17",
            "room 17 floor 2",
            "room 18 floor 3",
            "Ada desk 17",
            "Bo desk 18",
        )
    }
    assert kb.names.graph.identify(*kb.names.nodes("Ada")) == ("staff/17", "Ada")
    assert (relations(kb)["room_id"].head_types, relations(kb)["room_id"].tail_types) == (["staff"], ["room"])
    assert "--link 'staff.desk=" in caplog.text


@pytest.mark.parametrize("link", ["desk=rooms", "staff.desk=rooms.id", {"desk": "rooms"}])
def test_a_declared_link(build, facts_of, link):
    assert "Ada desk room 17" in facts_of(build(OFFICE, key="id", link=link))


def test_a_link_may_go_by_name_or_by_another_id(build, facts_of):
    teams = "id,name,city\n1,Falcon,Oslo\n2,Heron,Rome\n"
    by_name = build({"teams.csv": teams, "staff.csv": "id,name,team\n1,Ada,Heron\n"})
    assert len(by_name.names.nodes("Heron")) == 1
    by_id = build({"teams.csv": teams, "staff.csv": "name,team_id\nAda,2.0\n"}, key="name")
    assert "Ada team Heron" in facts_of(by_id)


def test_a_manager_is_of_the_same_table(build, facts_of):
    assert facts_of(build({"staff.csv": "id,name,manager_id\n1,Ada,\n2,Bo,1\n"})) == {"Bo manager Ada"}


def test_names_that_collide_between_kinds_stay_apart(build, facts_of):
    players = "name,club,supports\nMonaco,Lyon,Lyon\nAda,Monaco,Nice\nBo,Nice,Nice\n"
    kb = build({"players.csv": players, "clubs.csv": "name,city\nMonaco,M\nLyon,L\nNice,N\n"}, key="name")
    assert [len(kb.names.nodes(name)) for name in ("Monaco", "Nice")] == [2, 1]
    assert kb.names.nodes("clubs/Monaco") and "Ada club Monaco" in facts_of(kb)


def test_tables_with_the_same_specific_key_are_one_kind(build, facts_of):
    texts = {"pay.csv": "employee_id,salary\n1,500\n", "staff.csv": "employee_id,name,age\n1,Ada,30\n"}
    assert facts_of(build(texts, key="employee_id")) == {"Ada salary 500", "Ada age 30"}


def test_a_row_with_no_key_is_a_node_whose_id_follows_its_content(build, facts_of, files):
    header, rows = "student_id,course_id,term,grade\n", ["1,1,Spring,A\n", "1,2,Fall,B\n", "2,1,Fall,B\n"]
    kb = build(SCHOOL | {"grades.csv": header + "".join(rows)}, key=["student_id", "course_id"])
    first = facts_of(kb)
    (record,) = (fact.split()[0] for fact in first if fact.endswith("grade A"))
    assert {f"{record} student Ada Byron", f"{record} course Algebra", f"{record} term Spring"} < first
    assert relations(kb)["grade"].of_records and not relations(kb)["last name"].of_records
    assert facts_of(build(SCHOOL | {"grades.csv": header + "".join(rows[::-1])})) == first
    assert kb.remove(files({"dropped.csv": header + rows[0]})).removed == 4


def test_two_columns_state_facts_directly(build, facts_of):
    pairs = "student_id,course_id\n1,2\n1,1\n"
    kb = build(SCHOOL | {"student_courses.csv": pairs, "likes.csv": "student_id,course_id\n2,1\n"})
    assert {"Ada Byron course Botany", "Ada Byron course Algebra", "Bo Lund likes Algebra"} < facts_of(kb)


@pytest.mark.parametrize(
    ("heading", "cells", "tails"),
    [
        ("skill", ["a; b", "c"], {"a", "b", "c"}),
        ("技能", ["绘画、书法", "围棋"], {"绘画", "书法", "围棋"}),
        ("skill", ["Go, SQL", "SQL"], {"Go", "SQL"}),
        ("skills", ["Go, SQL", "Go, C"], {"Go", "SQL", "C"}),
        ("friend", ["p1, p2", "p0", "p0"], {"p0", "p1", "p2"}),
        ("city", ["Salem, OR", "Bend, OR"], {"Salem, OR", "Bend, OR"}),
        ("pay", ["1,200", "200", "1"], {"1200", "200", "1"}),
        (
            "note",
            ["Away in May; back at some time in June.", "x"],
            {"Away in May; back at some time in June.", "x"},
        ),
    ],
)
def test_a_cell_is_split_only_on_evidence(build, facts_of, caplog, heading, cells, tails):
    text = f"name,{heading}\n" + "".join(f'p{number},"{cell}"\n' for number, cell in enumerate(cells))
    assert {fact.split(" ", 2)[2] for fact in facts_of(build({"t.csv": text}, key="name"))} == tails
    assert ("are split at" in caplog.text) == (not tails >= {cells[0].replace("1,2", "12")})


def test_a_mapping_file_and_its_preview(build, files, facts_of):
    text = (
        '[staff]\nkey = "id"\nskip = ["room id"]\nrename = { desk = "sits in" }\nlinks = { desk = "rooms" }'
    )
    (mapping,) = files({"map.toml": text})
    expected = {"Ada sits in room 17", "Bo sits in room 18", "room 17 floor 2", "room 18 floor 3"}
    assert facts_of(build(OFFICE, mapping=mapping)) == expected
    assert facts_of(build(OFFICE)) == expected  # the KB remembers
    plans = read_contents(files(OFFICE), (), parse_options(mapping=mapping)).plans
    assert (
        facts_of(build(OFFICE, mapping=tomllib.loads("\n".join(plan.to_toml() for plan in plans))))
        == expected
    )


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (STAFF, {"key": "nom"}, "No table has a column 'nom': staff has id, name"),
        (STAFF, {"link": "desk=halls"}, "links to 'halls', but the tables are staff"),
        (STAFF, {"mapping": {"stuff": {}}}, r"speaks of \[stuff\]"),
        (STAFF, {"mapping": {"staff": {"keys": "id"}}}, "choose from key"),
        (STAFF + ",Cy,1,1\n", {"key": "id"}, "line 4: the key, id, is empty"),
        (STAFF + "19,Ada,1,1\n", {"key": "name"}, "line 4: 'Ada' is the name of line 2 too"),
        (STAFF + "19,Lund, Cy,1,1\n", {"key": "id"}, "line 4: found 5 columns"),
        ("name,a,a\nx,1,2\n", {"key": "name"}, "two columns are called 'a'"),
        ("who,club,age,city\nAda,Heron,3,Oslo\n", {}, "--key 'who'"),
    ],
)
def test_what_cannot_be_read_names_its_cause(build, text, options, message):
    with pytest.raises(HoptrailError, match=message):
        build({"staff.csv": text}, **options)


@pytest.mark.parametrize(
    "text",
    [
        "name,team,city\nAda,Falcon,Oslo\nBo,Heron,Rome\n",
        "Player,Club,Country\nAda,Falcon,Norway\n",
        "who,age,town\nAda,30,Oslo\nBo,31,Rome\n",
        "river,source,mouth\nNile,Burundi,Egypt\nRhine,Switzerland,Netherlands\n",
        "诗人,朝代,籍贯\n李白,唐朝,四川\n苏轼,宋朝,眉山\n",
        "河流,源头,终点\n长江,青海,东海\n黄河,青海,渤海\n",
        "Pupil,Topic,Mark\nAda,Maths,A\nAda,Art,B\n",
        "name,start,end,type\nExpo,2020,2021,fair\n",
        "who,team,town,age\nAda,red,Oslo,30\nBo,red,Rome,31\n",
    ],
)
def test_a_table_without_a_key_is_never_silently_read_as_facts(build, facts_of, caplog, text):
    try:
        facts = facts_of(build({"data.csv": text}))
    except HoptrailError as error:
        assert "--key" in str(error)
    else:
        assert "--key" in caplog.text
        assert text.startswith(("河流", "Pupil")) or text.partition("\n")[0].replace(",", " ") not in facts


@pytest.mark.parametrize(
    "text",
    [
        "Emma,author,Jane Austen\n",
        "The Da Vinci Code,author,Dan Brown\nDune,genre,SF\n",
        "Paris,Capital of,France\nEmma,Author,Jane Austen\n",
        "student,attends,school\nteacher,teaches,course\n",
        "泰坦尼克号,导演,卡梅隆\n李白,朝代,唐朝\n",
        "David,Knows,Bo\nCy,Likes,Di\n",
        "1,0,2\n3,1,4\n",
    ],
)
def test_a_small_file_of_facts_is_not_refused(build, facts_of, text):
    assert facts_of(build({"data.csv": text})) == set(text.replace(",", " ").splitlines())


def test_columns_may_be_chosen(build, facts_of):
    assert facts_of(build({"f.csv": "x,what,who,how\n1,b,a,r\n"}, columns="who,how,what")) == {"a r b"}
    assert facts_of(build({"f.csv": "x,b,a,r\n"}, columns="3,4,2")) == {"a r b"}


def test_a_workbook_as_people_keep_it(build, facts_of, tmp_path, caplog):
    with xlsxwriter.Workbook(tmp_path / "b.xlsx") as book:
        sheet = book.add_worksheet("Staff")
        for number, row in enumerate(
            [("Name", "Team", "Age"), ("Ada", "", 23.0), ("Bo",), ("Total", "", 23)], 2
        ):
            sheet.write_row(number, 1, row)
        sheet.merge_range(3, 2, 4, 2, "Falcon")
        sheet.write_formula(4, 3, "=1/0", value="#DIV/0!")
        hidden = book.add_worksheet("Pay")
        hidden.write_column(0, 0, ["Name", "secret"])
        hidden.hide()
    kb = build(tmp_path / "b.xlsx", key="name")
    assert facts_of(kb) == {"Ada Team Falcon", "Bo Team Falcon", "Ada Age 23"}
    assert (kb.info()["files"], kb.names.graph.source(2)) == (["b.xlsx [Staff]"], (0, 5))
    assert all(
        note in caplog.text for note in ("[Pay] is hidden", "line 6 holds totals", "1 cells hold errors")
    )


def test_a_database_declares_its_keys(build, facts_of, tmp_path):
    database = sqlite3.connect(tmp_path / "shop.sqlite")
    database.executescript(
        """create table a (n integer primary key, name, photo);
        insert into a values (1, 'Ada', x'00'), (2, 'Bo', null);
        create table b (n integer primary key, name, maker references A); insert into b values (1, 'Lamp', 2);
        create table bought (who references a(n), what references b, primary key (who, what));
        insert into bought values (1, 1); create table unused (id integer primary key, x);"""
    )
    database.close()
    assert facts_of(build(tmp_path / "shop.sqlite")) == {"Lamp maker Bo", "Ada bought Lamp"}


def test_later_rows_are_read_as_the_first_were_and_replace_them(build, files, facts_of):
    kb = build(OFFICE, key="id", link="desk=rooms", labels={"staff/17": ["Ada", "Countess"]})
    changes = kb.add(files({"more_staff.csv": "ID,Name,desk\n17,Ada King,18\n18,Bo,\n19,Cy,17\n"}))
    assert {fact for fact in facts_of(kb) if "floor" not in fact} == {
        *("Ada King room room 18", "Ada King desk room 18", "Bo room room 17", "Cy desk room 17")
    }
    assert (changes.added, changes.replaced, kb.names.nodes("Ada")) == (2, 2, [])
    assert kb.names.nodes("Countess") == kb.names.nodes("staff/17")


def test_later_rows_link_by_name_and_split_at_known_names(build, files, facts_of):
    kb = build(
        {
            "teams.csv": "id,name,city\n1,Falcon,Oslo\n2,Heron,Rome\n",
            "staff.csv": "id,name,team\n1,Ada,Heron\n",
        }
    )
    kb.add(files({"staff.csv": 'id,name,team\n2,Bo,"Falcon, Heron"\n'}))
    assert {"Bo team Falcon", "Bo team Heron"} < facts_of(kb) and len(kb.names.nodes("Falcon")) == 1


def test_another_table_with_the_same_columns_replaces_nothing_unasked(build, files, facts_of):
    kb = build({"customers.csv": "id,name,city\n1,Ada,Oslo\n"}, key="id")
    suppliers = files({"suppliers.csv": "id,name,city\n1,Acme,Rome\n"})
    with pytest.raises(HoptrailError, match="--table 'customers'"):
        kb.add(suppliers)
    kb.add(suppliers, key="suppliers.id")
    assert facts_of(kb) == {"Ada city Oslo", "Acme city Rome"}


def test_rows_that_repeat_a_key_add_values(build, files, facts_of):
    kb = build({"skills.csv": "name,skill\nAda,Go\nAda,C\n"}, key="name")
    kb.add(files({"skills.csv": "name,skill\nAda,SQL\n"}))
    assert facts_of(kb) == {"Ada skill Go", "Ada skill C", "Ada skill SQL"}


def test_removing_a_list_of_keys_removes_those_things(build, files, facts_of):
    kb = build({"staff.csv": "id,name,age,manager_id\n1,Ada,40,\n2,Bo,30,1\n"})
    assert kb.remove(files({"leavers.csv": "id\n1\n"})[0], table="staff").removed == 2
    assert (facts_of(kb), kb.names.nodes("Ada")) == ({"Bo age 30"}, [])


def test_facts_stay_facts_beside_a_table(build, facts_of):
    kb = build({"f.csv": "E1,name,Ada\nE2,name,Bo\n", "t.csv": "name,age\nAda,3\n"}, key="name")
    assert facts_of(kb) == {"E1 name Ada", "E2 name Bo", "Ada age 3"}
    with pytest.raises(HoptrailError, match="line 1: the fourth column is a weight"):
        build({"f.csv": "Emma,by,Austen,checked\nEmma,in,England,checked\n"})


@pytest.mark.parametrize(
    "header", ["source_id,relation_type,target_id", "Entity 1,Relation,Entity 2", "film,relation,value"]
)
def test_other_headers_of_facts(build, facts_of, header):
    assert facts_of(build({"f.csv": f"{header}\na,r,b\n"})) == {"a r b"}


def test_a_fact_about_a_name_is_no_header_in_an_update(build, files):
    kb = build({"t.csv": "name,age\nAda,3\n"}, key="name")
    assert kb.add([("Ada", "name", "A"), ("Ada", "age", 4)]).added == 2
    assert kb.add(files({"f.csv": "Ada,name,B\nBo,age,5\n"})).added == 2


def test_a_whole_table_may_be_left_out(build, facts_of):
    assert facts_of(build(OFFICE, mapping={"staff": {"skip": "*"}})) == {"room 17 floor 2", "room 18 floor 3"}
