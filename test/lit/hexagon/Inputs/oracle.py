"""Compares iglp's Hexagon packets with llvm-mc's judgement.

oracle.py fits CPU COUNT       whether each of COUNT random packets fits
oracle.py loops CPU FILE...    that every packet reported for these files assembles
"""

import json
import random
import re
import subprocess
import sys

# LLVM's opcode, and an instruction that has it. {r}, {d}, {p}, {v}, {w} and {q} are results that
# no other instruction of the packet has. r24 and up keep the assembler from forming duplexes.
INSTRUCTIONS = """
A2_add              {r} = add(r24,r25)
A2_andir            {r} = and(r24,#77)
A4_ext+A2_addi      {r} = add(r24,##1234567)
C2_mux              {r} = mux(p3,r24,r25)
A2_paddt            if (p3) {r} = add(r24,r25)
C2_cmpeq            {p} = cmp.eq(r24,r25)
C2_and              {p} = and(p3,p3)
A2_addp             {d} = add(r25:24,r27:26)
A2_addsat           {r} = add(r24,r25):sat
S2_asl_i_r          {r} = asl(r24,#3)
S2_extractu         {r} = extractu(r24,#4,#8)
M2_mpyi             {r} = mpyi(r24,r25)
M2_maci             {r} += mpyi(r24,r25)
M2_dpmpyss_s0       {d} = mpy(r24,r25)
F2_sfadd            {r} = sfadd(r24,r25)
F2_sffma            {r} += sfmpy(r24,r25)
A2_tfrcrr           {r} = m1
L2_loadri_io        {r} = memw(r24+#8)
L2_loadrd_io        {d} = memd(r24+#8)
L4_loadrub_rr       {r} = memub(r24+r25<<#1)
A4_ext+L2_loadri_io {r} = memw(r24+##400000)
S2_storeri_io       memw(r24+#0) = r25
S2_storerd_io       memd(r26+#8) = r25:24
S4_storeirb_io      memb(r27+#1) = #5
L4_add_memopw_io    memw(r25+#0) += r26
Y2_dcfetchbo        dcfetch(r24+#0)
Y2_isync            isync
V6_vaddw            {v}.w = vadd(v28.w,v29.w)
V6_vand             {v} = vand(v28,v29)
V6_vmaxub           {v}.ub = vmax(v28.ub,v29.ub)
V6_vgtw             {q} = vcmp.gt(v28.w,v29.w)
V6_vmux             {v} = vmux(q3,v28,v29)
V6_vaddw_dv         {w}.w = vadd(v29:28.w,v31:30.w)
V6_vcombine         {w} = vcombine(v28,v29)
V6_vrmpyub          {v}.uw = vrmpy(v28.ub,r24.ub)
V6_vmpyihb          {v}.h = vmpyi(v28.h,r24.b)
V6_vmpyhv           {w}.w = vmpy(v28.h,v29.h)
V6_vmpybus_acc      {w}.h += vmpy(v28.ub,r24.b)
V6_lvsplatw         {v} = vsplat(r24)
V6_vaslw            {v}.w = vasl(v28.w,r24)
V6_vroundwh         {v}.h = vround(v28.w,v29.w):sat
V6_vpopcounth       {v}.h = vpopcount(v28.h)
V6_vdelta           {v} = vdelta(v28,v29)
V6_valignbi         {v} = valign(v28,v29,#1)
V6_vshuffvdd        {w} = vshuff(v28,v29,r7)
V6_vunpackub        {w}.uh = vunpack(v28.ub)
V6_vL32b_ai         {v} = vmem(r24+#0)
V6_vL32b_cur_ai     {v}.cur = vmem(r24+#1)
V6_vL32b_tmp_ai     {v}.tmp = vmem(r24+#2)
V6_vL32Ub_ai        {v} = vmemu(r24+#0)
V6_vS32b_ai         vmem(r25+#0) = v28
V6_vS32b_qpred_ai   if (q3) vmem(r25+#1) = v28
V6_vS32Ub_ai        vmemu(r25+#0) = v28
V6_vhist            vhist
"""


def refused_lines(cpu, lines):
    version = int(re.sub(r"\D", "", cpu))
    vectors = [f"-mattr=+hvxv{version},+hvx-length128b"] if version >= 60 else []
    run = subprocess.run(
        ["llvm-mc", "-triple=hexagon", f"-mcpu={cpu}", *vectors, "-filetype=obj", "-o=/dev/null"],
        input="\n".join(lines) + "\n", capture_output=True, text=True)
    refused = {int(line) - 1 for line in re.findall(r"^<stdin>:(\d+):\d+: error", run.stderr, re.M)}
    assert run.returncode == bool(refused), run.stderr[-2000:]
    return refused


def loops_of(cpu, arguments, text=None):
    output = subprocess.run(["iglp", "schedule", *arguments, "--mcpu", cpu, "--format", "json"],
                            input=text, stdout=subprocess.PIPE, text=True, check=True).stdout
    return [loop for function in json.loads(output)["functions"] for loop in function["loops"]]


def random_packet(generator, table):
    size = generator.choice([2, 2, 3, 3, 3, 4, 4, 4, 5])
    while True:
        chosen = generator.choices(table, k=size)
        # There are three predicates of each kind to write.
        if all(sum(name in text for _, text in chosen) <= 3 for name in ("{p}", "{q}")):
            break
    predicates, masks, texts = [0, 1, 2], [0, 1, 2], []
    for i, (_, text) in enumerate(chosen):
        texts.append(text.format(
            r=f"r{8 + 2 * i}", d=f"r{9 + 2 * i}:{8 + 2 * i}", v=f"v{2 * i}",
            w=f"v{2 * i + 1}:{2 * i}", p="{p}" in text and f"p{predicates.pop()}",
            q="{q}" in text and f"q{masks.pop()}"))
    return [name for names, _ in chosen for name in names.split("+")], "{ %s }" % "; ".join(texts)


def check_fits(cpu, count):
    table = [line.split(None, 1) for line in INSTRUCTIONS.strip().splitlines()]
    generator = random.Random(cpu)
    opcodes, texts = zip(*(random_packet(generator, table) for _ in range(int(count))))
    regions = "iglp-dag 1\n" + "".join(".region\n" + "\n".join(names) + "\n" for names in opcodes)
    loops = loops_of(cpu, ["-", "--strategy", "none"], regions)
    ours = [len(loop["packets"]) == 1 for loop in loops]
    refused = refused_lines(cpu, texts)
    wrong = [i for i in range(len(texts)) if ours[i] == (i in refused)]
    for i in wrong:
        print("only", "iglp" if ours[i] else "llvm-mc", "accepts", texts[i])
    print(f"{cpu}: {len(texts) - len(refused)} fit, {len(refused)} do not, {len(wrong)} differ")
    return not wrong and 0 < len(refused) < len(texts)


def check_loops(cpu, *paths):
    loops = [loop for path in paths for loop in loops_of(cpu, [path])]
    texts = [packet["assembly"] for loop in loops for packet in loop["packets"]]
    refused = refused_lines(cpu, texts)
    for i in sorted(refused):
        print("does not assemble:", texts[i])
    packets = sum(loop["before"]["packets"] for loop in loops)
    before = sum(loop["before"]["clocks"] for loop in loops)
    after = sum(loop["clocks"] for loop in loops)
    print(f"{cpu}: {len(loops)} blocks; LLVM has {packets} packets and {before} clocks, "
          f"iglp {len(texts)} and {after}")
    return not refused and len(loops) >= 6 and len(texts) <= packets and after <= before


if __name__ == "__main__":
    sys.exit(not {"fits": check_fits, "loops": check_loops}[sys.argv[1]](*sys.argv[2:]))
