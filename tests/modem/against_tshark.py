"""Compares `details` and `cause` of each message of some logs with what tshark reads in it.

From the tree of fields that tshark gives, this builds the line that diagconv must have written. It
prints each difference, and then a verdict.
"""

import csv
import re
import subprocess
import sys

READ = re.compile(r"rrc(Connection)?(Reconfiguration|Resume|Release|\w*Request1?)(-r13)?$|"
                  r"measurementReport$|systemInformationBlockType1|scgFailureInformationNR|"
                  r"ulInformationTransferMRDC-r15|[A-Z]")
FIELD = re.compile(r'^( *)<field name="([^"]+)" showname="([^"]*)"[^>]*? show="([^"]*)"', re.M)
CAUSE = r"(establishment|reestablishment|resume|release)Cause\w*|failureType_(r15|v1610)"
LEVELS = {"rsrpResult": "rsrp", "rsrqResult": "rsrq", "rsrpResult_r15": "rsrp",
          "rsrqResult_r15": "rsrq", "rs_sinr_Result_r15": "sinr", "rs_sinr_Result_r13": "sinr",
          "measResult_v1360": "rsrp", "measResultPCell_v1360": "rsrp", "measResult_v1250": "rsrq",
          "measResultPCell_v1250": "rsrq", "rsrp": "rsrp", "rsrq": "rsrq", "sinr": "sinr"}


class Node:
    def __init__(self, full_name, text, value):
        self.full_name, self.text, self.value, self.children = full_name, text, value, []
        self.name = full_name.rsplit(".", 1)[-1].removesuffix("_element")

    def all(self, pattern):
        """The topmost nodes below this one whose name fits."""
        for child in self.children:
            if re.fullmatch(pattern, child.name):
                yield child
            elif not re.match(r"dedicatedInfo|dedicatedNAS|systemInformationBlockType\dDed|"
                              r"dedicatedS|scg_Configuration|measResultSCG|mrdc_", child.name):
                yield from child.all(pattern)

    def one(self, *patterns):
        node = self
        for pattern in patterns:
            node = next(node.all(pattern), NOTHING)
        return node

    def __bool__(self):
        return self is not NOTHING

    def number(self, otherwise=None):
        return int(self.value, 0) if self else otherwise

    def word(self):
        return re.search(r": (\S+) \(\d+\)$", self.text)[1]

    def bits(self):
        width = int(re.search(r"bit length (\d+)", self.text)[1])
        return int(self.value.replace(":", ""), 16) >> -width % 8


NOTHING = Node("", "", "")


def tree_of(packet):
    path = [(-1, Node("", "", ""))]
    for indent, name, text, value in FIELD.findall(packet):
        while path[-1][0] >= len(indent):
            path.pop()
        path[-1][1].children.append(Node(name, text, value))
        path.append((len(indent), path[-1][1].children[-1]))
    return path[0][1]


def lower_edge(node):
    """tshark prints a step as "-118dBm <= RSRP < -117dBm", and the lowest as "RSRP < -140dBm"."""
    step = node.text.split(": ", 1)[1]
    edge = float(re.search(r"-?[\d.]+", step)[0])
    is_lowest = re.match(r"[A-Z-]+ &lt; ", step)
    return edge - (1 if "RSRP" in step else 0.5) if is_lowest else edge


def levels_in(*nodes):
    found = {LEVELS[each.name]: lower_edge(each) for node in nodes
             for each in (node, *node.all("|".join(LEVELS)))
             if each.name in LEVELS and "infinity" not in each.text.lower()}
    return "".join(f",{name}:{found[name]:g}" for name in ("rsrp", "rsrq", "sinr") if name in found)


def nr_cell(key, result):
    pci = next((each.value for each in result.children if each.name == "physCellId"), "*")
    return f"{key}=*/{pci}{levels_in(result.one('cellResults', 'resultsSSB_Cell'))}"


def report_words(results):
    own = {child.name: child for child in results.children}
    if "measResultPCell" in own:
        parts = [own.get("measResultPCell" + end, NOTHING)
                 for end in ("", "_v1250", "_v1310", "_v1360")]
        yield f"serving=*/*{levels_in(*parts)}"
    for serving in own.get("measResultServingMOList", NOTHING).all("measResultServingCell"):
        yield nr_cell("nr_serving", serving)
    neighbours = own.get("measResultNeighCells", NOTHING)
    for cell in neighbours.all("MeasResultEUTRA"):
        pci = cell.one("(eutra_P|p)hysCellId").number()
        yield f"neighbour=*/{pci}{levels_in(cell.one('measResult'))}"
    for cell in neighbours.all("MeasResultCellNR_r15"):
        pci = cell.one("pci_r15").number()
        yield f"nr_neighbour=*/{pci}{levels_in(cell.one('measResultCell_r15'))}"
    for cell in neighbours.all("MeasResultNR"):
        yield nr_cell("nr_neighbour", cell)


def carriers_of(config):
    """For each object that is added: its id, the key of its technology, and its carrier."""
    wide = [each.one("carrierFreq_v9e0").number() for each in config.all("MeasObjectToAddMod_v9e0")]
    for index, added in enumerate(config.all("MeasObjectToAddMod(Ext_r13)?")):
        lte = added.one("measObjectEUTRA(_r13)?", "carrierFreq").number()
        nr = added.one("measObjectNR(_r15)?", "carrierFreq_r15|ssbFrequency").number()
        if lte is not None and index < len(wide) and wide[index]:
            lte = wide[index]
        yield (added.one("measObjectId(_r13)?").number(),
               *(("nr_carriers", nr) if lte is None else ("carriers", lte)))


def events_of(config):
    for added in config.all("ReportConfigToAddMod"):
        event = added.one("event[A-CHVW][1-6](_NR)?(_r1[0-5])?|periodical")
        name = event.name[5:7] if event.name != "periodical" else event.name
        yield added.one("reportConfigId").number(), name


def sync_cell(group):
    common = group.one("spCellConfig", "reconfigurationWithSync", "spCellConfigCommon")
    pci = next((each.value for each in common.children if each.name == "physCellId"), "?")
    return f"{common.one('downlinkConfigCommon', 'absoluteFrequencySSB').number('?')}/{pci}"


def target_of(mobility, row):
    arfcn = mobility.one("carrierFreq", "dl_CarrierFreq").number(row["arfcn"])
    return mobility.one("dl_CarrierFreq_v9e0").number(arfcn)


def reconfiguration_words(message, row):
    mobility, leg = message.one("mobilityControlInfo"), message.one("nr_Config_r15")
    syncs = {group.name: sync_cell(group) for group in message.all("(master|secondary)CellGroup")
             if group.one("reconfigurationWithSync") and "Resume" not in row["message"]}
    if mobility:
        yield f"target={target_of(mobility, row)}/{mobility.one('targetPhysCellId').value}"
    if syncs.get("masterCellGroup", "?/?") != "?/?" and row["technology"] == "nr":
        yield f"target={syncs['masterCellGroup']}"
    if leg or "secondaryCellGroup" in syncs:
        yield f"nr_leg={leg.word() if leg else 'setup'}"
    if "secondaryCellGroup" in syncs:
        yield f"pscell={syncs['secondaryCellGroup']}"
    configs = list(message.all("measConfig(_r13)?"))
    lists = [each[1:] for config in configs for each in carriers_of(config)]
    lists += [("events", name) for config in configs for _, name in events_of(config)]
    for key in ("carriers", "nr_carriers", "events"):
        if items := [str(item) for kind, item in lists if kind == key and item not in (None, "")]:
            yield f"{key}={','.join(items)}"


def cell_words(message):
    access = message.one("cellAccessRelatedInfo(_r13)?")
    network = access.one("plmn_Identity(_r13)?|PLMN_Identity")
    if network.one("mcc"):
        yield "plmn=" + "-".join("".join(digit.value for digit in part.all("MCC_MNC_Digit"))
                                 for part in (network.one("mcc"), network.one("mnc")))
    first = access.one("PLMN_IdentityInfo") if access.full_name.startswith("nr") else access
    if first.one("trackingAreaCode(_r13)?"):
        yield f"tac={first.one('trackingAreaCode(_r13)?').bits()}"
    yield f"cell_id={first.one('cellIdentity(_r13)?').bits()}"
    late = message.one("lateNonCriticalExtension", "nonCriticalExtension").children
    bands = [each for each in late if each.name == "freqBandIndicator_v9e0"]
    bands.append(message.one("freqBandIndicator(_r13)?") or message.one(
        "downlinkConfigCommon", "frequencyBandList", "freqBandIndicatorNR"))
    if bands[0]:
        yield f"band={bands[0].value}"


def session_words(message):
    transaction = message.one("proc_trans_id")
    if not transaction or message.one("nas_msg_emm_type").number() == 0x43:
        return
    is_5g = transaction.full_name.startswith("nas_5gs")
    yield (f"session={message.one('pdu_session_id').number()}" if is_5g
           else f"bearer={message.one('bearer_id').number()}")
    kind = message.one("nas_msg_esm_type").number()
    if kind == 0xC5:
        yield f"linked_bearer={message.one('linked_bearer_id').number()}"
    yield f"transaction={transaction.number()}"
    if kind in (0xC1, 0xC5):
        yield f"qci={message.one('qci').number()}"


class Links:
    """What each measId of an LTE connection stands for, by TS 36.331 sections 5.5.2 and 5.5.6."""

    def __init__(self):
        self.objects, self.events, self.links = {}, {}, {}

    def move(self, old, new):
        ids = {arfcn: key for key, (kind, arfcn) in self.objects.items() if kind == "carriers"}
        swapped = {ids.get(old, -1): ids.get(new), ids.get(new, -1): ids.get(old)}
        self.links = {key: (swapped.get(each, each), report)
                      for key, (each, report) in self.links.items()
                      if self.events.get(report) != "periodical"}

    def apply(self, config):
        objects, reports, links = (
            [each.number() for each in config.one(f"{name}ToRemoveList").all(item)]
            for name, item in (("measObject", "MeasObjectId"), ("reportConfig", "ReportConfigId"),
                               ("measId", "MeasId")))
        self.objects = {key: each for key, each in self.objects.items() if key not in objects}
        self.links = {key: link for key, link in self.links.items()
                      if key not in links and link[0] not in objects and link[1] not in reports}
        self.objects.update((key, tuple(rest)) for key, *rest in carriers_of(config))
        self.events.update(events_of(config))
        for added in config.all("MeasIdToAddMod"):
            key, *link = (added.one(name).number()
                          for name in ("measId", "measObjectId", "reportConfigId"))
            self.links[key] = tuple(link)

    def follow(self, message, row):
        if message.one("mobilityControlInfo"):
            self.move(int(row["arfcn"]), int(target_of(message.one("mobilityControlInfo"), row)))
        for config in message.all("measConfig"):
            if config.full_name.startswith("lte"):
                self.apply(config)

    def allows(self, message, details):
        """We may leave a report's event and carrier unknown, but never give others."""
        each, report = self.links.get(message.one("measId").number(), (None, None))
        carrier = self.objects.get(each, (None, None))[1]
        return (set(re.findall(r"event=(\w+)", details)) <= {self.events.get(report)}
                and set(re.findall(r"neighbour=(\d+)", details)) <= {str(carrier)})


def expected_words(message, row):
    name = row["message"]
    if name[0].isupper():
        return session_words(message)
    if name.startswith("systemInformationBlockType1"):
        return cell_words(message)
    if "ReestablishmentRequest" in name:
        return [f"failed_pci={each.value}" for each in message.all("physCellId")]
    if name in ("measurementReport", "ulInformationTransferMRDC-r15"):
        return report_words(message.one("measResults"))
    return reconfiguration_words(message, row) if re.search("Reconf|Resume", name) else []


def has_cause_of(message, row):
    if row["message"][0].isupper():
        theirs = [each.number() for each in message.all(r"(5g.m_)?cause")]
        ours = [int(each) for each in re.findall(r"\(#(\d+)\)", row["cause"])]
        return ours == theirs[:len(ours)] and (bool(ours) or "reject" not in row["message"]
                                               or not theirs)
    if "Reconfiguration" in row["message"]:
        return (row["cause"] == "handover") == bool(
            message.one("mobilityControlInfo") if row["technology"] == "lte"
            else message.one("masterCellGroup", "reconfigurationWithSync"))
    words = [each.word() for each in message.all(CAUSE)]
    return row["cause"] == (words[-1] if words and not words[-1].startswith("spare") else "")


def compare(log):
    subprocess.run(["diagconv", "convert", "-q", log, "--to", "csv,pcapng", "-o", "out"],
                   check=True, stderr=subprocess.DEVNULL)
    folder = "out/" + log.rsplit("/", 1)[-1]
    with open(folder + "/signalling.csv", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    chosen = [row for row in rows if READ.match(row["message"])]
    for row in rows:
        if row["details"] and not READ.match(row["message"]):
            print("unchecked:", row)
    with open(folder + "/signalling.pcapng", "rb") as file:
        pdml = dissect(file.read(), [bool(READ.match(row["message"])) for row in rows])
    faults, links = 0, {}
    for row, packet in zip(chosen, pdml.split("<packet>")[1:], strict=True):
        message = tree_of(packet[packet.index("</proto>", packet.index('"exported_pdu"')):])
        expected = " ".join(expected_words(message, row))
        pattern = r"(event=\w+ )?" + re.escape(expected).replace(r"\*", r"[\d?]+")
        agrees = re.fullmatch(pattern, row["details"]) and has_cause_of(message, row)
        sim = links.setdefault(row["subscription"], Links())
        if row["technology"] == "lte" and row["message"] == "measurementReport":
            agrees = agrees and sim.allows(message, row["details"])
        sim.follow(message, row)
        if not agrees:
            faults += 1
            print(f"{log} at {row['offset']}, {row['message']}, cause {row['cause']}:\n"
                  f"  ours   {row['details']}\n  tshark {expected}",
                  *(each.text for each in message.all(CAUSE)))
    return bool(chosen) and not faults


def dissect(pcapng, is_chosen):
    """Gives tshark only the chosen packets, as most of a log is paging."""
    packet_block, kept, at, choices = 6, [], 0, iter(is_chosen)
    while at < len(pcapng):
        length = int.from_bytes(pcapng[at + 4:at + 8], "little")
        if pcapng[at] != packet_block or next(choices):
            kept.append(pcapng[at:at + length])
        at += length
    return subprocess.run(["tshark", "-n", "-r", "-", "-T", "pdml", "-o",
                           "nas-eps.null_decipher:FALSE"], input=b"".join(kept), check=True,
                          capture_output=True).stdout.decode(errors="replace")


if __name__ == "__main__":
    print("all agree" if all([compare(log) for log in sys.argv[1:]]) else "some differ")
