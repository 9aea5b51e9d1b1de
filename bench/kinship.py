"""What the family tree is worth from gold words, on a subset of today's treebanks.

    python bench/kinship.py ud-treebanks --out runs/kinship
    python bench/kinship.py ud-treebanks --out runs/kinship --split dev --parts own budget.family=3

It resumes, and prints a table of docs/figures/papers.md. Recipe changes apply below the root.
"""

from functools import cached_property

from msgspec.structs import replace

import phylodep
from phylodep.phylogeny.newick import family_tree
from phylodep.report.table import Table
from study import (
    DEV_WORDS,
    Study,
    language_of,
    print_parts,
    sample,
    sentences_in,
    study_options,
    write,
)
from trees import other_trees, share_root
from tune import recipe_with

KNOWN = "es_gsd fr_gsd it_markit pt_bosque ru_taiga cs_cac pl_pud hr_set uk_parlamint en_ewt de_gsd"
KNOWN += " nl_alpino sv_talbanken is_pud fi_tdt sme_giella tr_kenet ug_udt hi_pud fa_seraji ar_pud"
KNOWN += " he_iahltwiki ga_idt lv_lvtb id_gsd zh_gsd ko_kaist hy_armtdp el_gud vi_vtb"
# Each of these has a relative in its genus among the known ones.
SMALL = "hsb_ufal sr_set da_ddt olo_kkpp gv_cadhan ky_ktmu ro_rrt jv_csui lt_alksnis mt_mudt"
UNSEEN = "gl_pud sk_snk be_hse sl_ssj af_afribooms no_bokmaal fo_farpahc krl_kkpp gd_arcosg"
UNSEEN += " az_tuecl bho_bhtb hyw_armtdp"
KNOWN, SMALL, UNSEEN = map(str.split, (KNOWN, SMALL, UNSEEN))
SMALL_WORDS = 1000


class KinshipStudy(Study):
    @cached_property
    def data(self):
        folder = self.out / "data"
        for code in [*KNOWN, *SMALL]:
            size = SMALL_WORDS if code in SMALL else self.options.words
            name = folder / f"{language_of(code)}-ud"
            write(name.with_name(f"{name.name}-train.conllu"), sample(self.parts(code)[0], size))
            if code in KNOWN and (dev := sentences_in(self.treebanks[code].split("dev"))):
                write(name.with_name(f"{name.name}-dev.conllu"), sample(dev, 2 * DEV_WORDS))
        return folder

    def parts(self, code):
        """To learn from, and to score on. A treebank with no dev file has its test file cut."""
        treebank, is_dev = self.treebanks[code], self.options.split == "dev"
        learned, dev, test = (sentences_in(treebank.split(one)) for one in ("train", "dev", "test"))
        if dev or code in KNOWN:
            return learned or test, dev if is_dev else test
        third = len(test) // 3
        return learned + test[:third], test[third : 2 * third] if is_dev else test[2 * third :]

    def model(self, name, changes, tree=None):
        recipe = replace(recipe_with(changes), tokeniser=None, others={"lemmatiser": None})
        out, tree = self.out / "-".join([name, *changes]), tree or family_tree()
        if out != self.out / "family":
            share_root(self.model("family", []), self.data, out, tree, recipe.components())
        only, jobs = map(language_of, [*SMALL, *UNSEEN]), self.options.jobs
        return phylodep.train(
            self.data, out, only=only, tree=tree, recipe=recipe, jobs=jobs, skip_bad=True
        )

    def results(self, model, lang=None):
        gold = {
            language_of(code): write(self.out / f"gold/{code}.conllu", scored)
            for code in [*SMALL, *UNSEEN]
            if (scored := sample(self.parts(code)[1], self.options.scored_words))
        }
        return model.evaluate(gold, start="words", lang=lang, threads=2, skip_bad=True)

    def own(self):
        """LAS under the family tree."""
        scores = phylodep.Comparison([self.results(self.model("family", self.options.changes))])
        table = Table(["group", "LAS", "by language"])
        for group, codes in GROUPS.items():
            each = (f"{one} {scores.summary(one, [one]).mean['las']:.1f}" for one in codes)
            table.rows.append([group, scores.summary(group, codes).mean["las"], " ".join(each)])
        return [table]

    def against(self):
        """The family tree beside others. In the star, an unseen language gets the root alone."""
        changes, languages = self.options.changes, map(language_of, [*KNOWN, *SMALL, *UNSEEN])
        ours = self.results(self.model("family", changes))
        table = Table(["languages", "against", "its LAS", "the family tree's", "gain", "95%"])
        for name, tree in other_trees(languages).items():
            theirs = self.results(self.model(name, changes, tree))
            for group, codes in GROUPS.items():
                row = phylodep.Comparison([ours], [theirs]).summary(group, codes)
                las, gain = row.mean["las"], row.difference
                interval = f"{gain.low:+.2f} to {gain.high:+.2f}"
                table.rows.append([group, name, las - gain.mean, las, gain.mean, interval])
        return [table]


GROUPS = {
    "unseen": list(map(language_of, UNSEEN)),
    f"{SMALL_WORDS:,} words": list(map(language_of, SMALL)),
}


def main():
    parser = study_options(__doc__, [KinshipStudy.own, KinshipStudy.against])
    parser.set_defaults(words=10_000, scored_words=5000)
    print_parts(KinshipStudy(parser.parse_intermixed_args()))


if __name__ == "__main__":
    main()
