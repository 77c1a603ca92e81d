"""Checks conversions against results that were worked out apart from diagconv. Prints each fault.

  journeys TOOL SEED...    the made-up logs of make_journeys.py
  contents CAPTURES        modem/contents.json, which has what tshark finds in the real logs
  holes SEED COUNT LOG...  no hole that is detected adds a failure or lengthens a success
"""

import collections
import csv
import json
import pathlib
import random
import re
import shutil
import subprocess
import sys


def convert(*logs):
    shutil.rmtree("out", ignore_errors=True)
    subprocess.run(["diagconv", "convert", "-q", "--to", "csv", "-o", "out", *logs], check=True,
                   stderr=subprocess.DEVNULL)


def rows(log, table):
    path = pathlib.Path("out", pathlib.Path(log).name, table + ".csv")
    return list(csv.DictReader(path.read_text("utf-8").splitlines())) if path.exists() else []


def fits(row, pattern):
    def equals(ours, wanted):
        if isinstance(wanted, dict):
            return wanted["contains"] in ours
        if isinstance(wanted, str):
            return ours == wanted
        return ours != "" and abs(float(ours) - wanted) < 1e-6
    return all(equals(row[column], wanted) for column, wanted in pattern.items())


def journeys(tool, *seeds):
    for seed in seeds:
        subprocess.run([sys.executable, tool, seed, "--seed", seed], check=True)
        stories = json.loads(pathlib.Path(seed, "expected.json").read_text("utf-8"))
        convert(*(f"{seed}/{log}" for log in stories))
        for log, story in stories.items():
            checks = [(table, pattern, key == "rows") for key in ("rows", "absent")
                      for table, patterns in story[key].items() for pattern in patterns]
            checks.append(("findings", {"severity": "failure"}, story["failure_findings"]))
            for table, pattern, is_there in checks:
                if any(fits(row, pattern) for row in rows(log, table)) != is_there:
                    print(f"seed {seed}, {log}: {table} {'lacks' if is_there else 'has'} {pattern}")
    print(len(stories), "stories")


def nas_rejects(log):
    rejects = [row for row in rows(log, "signalling") if row["message"].endswith(" reject")]
    procedures = {row["end_s"]: row for row in rows(log, "procedures")
                  if row["status"] == "rejected"}
    return [{**procedures[row["time_s"]], "time_utc": row["time_utc"], "message": row["message"],
             "cause": re.search(r"#(\d+)", row["cause"])[1]} for row in rejects]


def contents_of(log):
    legs = [row for row in rows(log, "modem_states") if row["layer"] == "nr_leg"]
    changes = sum(leg["end_s"] == after["start_s"] for leg, after in zip(legs, legs[1:]))
    additions = sum(row["procedure"] == "scg_addition" for row in rows(log, "procedures"))
    return {
        **{table: rows(log, table) for table in ("handovers", "link_failures", "cells")},
        "serving_rsrp": [row for row in rows(log, "cell_measurements")
                         if fits(row, {"code": "0xB0C0", "role": "serving", "technology": "lte"})],
        "nas_rejects": nas_rejects(log),
        "nr_leg_additions": additions,
        "nr_leg_changes": changes,
        "nr_leg_releases": sum(leg["seen"] in ("whole", "no_start") for leg in legs) - changes,
        "voice_bearers": sum("voice call" in row["state"] for row in rows(log, "modem_states")),
    }


def sum_up(found, like):
    """The rows in the form that contents.json has."""
    if isinstance(like, int):
        return found
    if not found or not like["count"]:
        return {"count": len(found)}
    first = {key: value for key, value in like["first"].items() if value is not None}
    found[0]["subscription"] = found[0].get("subscription") or "1"
    words = collections.Counter(value for row in found for value in row.values())
    return {"count": len(found),
            "sums": {key: sum(float(row[key] or "nan") for row in found) for key in like["sums"]},
            "tally": {word: words[word] for word in like["tally"]},
            "first": like["first"] if fits(found[0], first) else found[0]}


def contents(captures):
    logs = json.loads(pathlib.Path(captures, "modem/contents.json").read_text("utf-8"))
    for log, expected in logs.items():
        convert(f"{captures}/{log}")
        for kind, found in contents_of(log).items():
            if sum_up(found, expected[kind]) != expected[kind]:
                print(f"{log}: {kind} are {sum_up(found, expected[kind])}, not {expected[kind]}")
    print(len(logs), "logs")


def table(log, name):
    result = subprocess.run(["diagconv", "table", log, name], capture_output=True, text=True,
                            check=True)
    return list(csv.DictReader(result.stdout.splitlines())), result.stderr


def story_of(log):
    """The failures by their kind, the duration of each success, and the count of damage."""
    procedures, errors = table(log, "procedures")
    failures = collections.Counter()
    for row in table(log, "findings")[0]:
        failures[row["finding"]] += int(row["count"]) if row["severity"] == "failure" else 0
    successes = {(row["time_utc"], row["subscription"], row["procedure"]): float(row["duration_s"])
                 for row in procedures if row["status"] == "ok" and row["duration_s"]}
    return failures, successes, errors.replace(log, "")


def holes(seed, count, *logs):
    rng, detected = random.Random(seed), 0
    for log in logs:
        whole = pathlib.Path(log).read_bytes()
        failures, successes, damage = story_of(log)
        for _ in range(int(count)):
            holed, cuts = bytearray(whole), []
            for _ in range(1 + len(whole) // 100_000):
                at, length = rng.randrange(len(holed)), rng.choice((40, 500, 4096))
                filling = rng.choice((b"", bytes(length), rng.randbytes(length)))
                holed[at:at + length] = filling
                cuts.append((at, length, len(filling)))
            pathlib.Path("holed").write_bytes(holed)
            now_failures, now_successes, now_damage = story_of("holed")
            if now_damage == damage:
                continue
            detected += 1
            # Once the addition of a leg is lost, its next change of cell is taken for that.
            longer = [key for key, duration in now_successes.items()
                      if duration > successes.get(key, 0) + 1e-6
                      and (key in successes or key[2] != "scg_addition")]
            if longer or now_failures - failures:
                print(f"{log} with {cuts}: adds {now_failures - failures}, lengthens {longer}")
    print("no fault" if detected > len(logs) * int(count) / 2 else "few holes were detected")


if __name__ == "__main__":
    {"journeys": journeys, "contents": contents, "holes": holes}[sys.argv[1]](*sys.argv[2:])
