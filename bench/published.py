"""The scores that Dehouck & Denis (2019) publish, for the languages that we compare.

Gold words and tags, UD 2.2 test sets, mean of five seeds.
"""

# Table 1: UAS and LAS of the phylogenetic model, then of the independent one.
TINY = {
    "bxr": (48.72, 30.68, 37.88, 18.09),
    "hsb": (74.24, 66.01, 58.59, 50.37),
    "hy": (65.03, 51.76, 59.27, 46.67),
    "kk": (70.82, 55.42, 62.81, 44.59),
    "kmr": (69.08, 59.64, 54.77, 45.07),
}
SMALL = {
    "af": (85.15, 80.94, 85.44, 81.66),
    "be": (80.18, 74.11, 78.09, 72.76),
    "ga": (75.91, 67.54, 76.20, 67.72),
    "gl": (83.80, 78.06, 83.60, 77.63),
    "hu": (79.51, 72.88, 80.15, 74.31),
    "lt": (61.42, 50.88, 56.35, 46.14),
    "mr": (78.65, 68.97, 76.60, 64.04),
    "sme": (80.13, 76.40, 78.34, 74.25),
    "ta": (75.05, 66.94, 76.19, 67.93),
    "te": (88.88, 74.24, 87.01, 72.05),
    "ug": (66.33, 48.20, 63.66, 46.07),
    "vi": (65.59, 61.15, 66.02, 61.74),
}
OTHER = {
    "cop": (85.51, 79.28, 86.03, 80.15),
    "cu": (82.98, 77.19, 83.31, 78.32),
    "el": (86.44, 83.30, 86.88, 83.96),
    "en": (79.25, 74.34, 79.27, 74.66),
    "got": (77.83, 71.54, 79.91, 74.33),
    "tr": (59.64, 50.66, 59.00, 50.54),
}
TRAINED = TINY | SMALL | OTHER

# Table 2: UAS, LAS and the ancestor used.
ZERO_SHOT = {
    "am": (57.27, 26.25, "Semitic"),
    "br": (61.36, 43.89, "Celtic"),
    "fo": (52.40, 46.52, "North Germanic"),
    "kpv": (65.16, 52.11, "Finno-Permic"),
    "pcm": (60.43, 43.80, "World"),
    "sa": (56.18, 40.46, "Indic"),
    "th": (29.14, 17.61, "World"),
    "tl": (70.89, 50.38, "Austronesian"),
    "wbp": (87.67, 65.66, "World"),
    "yo": (56.16, 37.51, "World"),
    "yue": (41.68, 25.02, "Sino-Tibetan"),
}

# LAS from raw text, from UDPipe 2's manual for its UD 2.17 models (Straka 2018). These are the open
# treebanks whose official training set has the size of ours, to within 2%.
UDPIPE_2 = {
    "af_afribooms": 87.56,
    "cop_bohairic": 50.73,
    "cop_scriptorium": 50.03,
    "cs_cltt": 88.17,
    "el_cretan": 78.9,
    "en_atis": 92.95,
    "en_eslspok": 92.46,
    "en_ewt": 89.91,
    "fo_farpahc": 82.71,
    "fr_alts": 83.72,
    "fr_parisstories": 79.46,
    "fr_rhapsodie": 84.59,
    "ga_twittirish": 72.69,
    "grc_ptnk": 84.3,
    "ht_adolphe": 60.63,
    "it_markit": 84.79,
    "it_twittiro": 77.77,
    "ka_gnc": 75.71,
    "la_circse": 45.66,
    "lt_hse": 62.72,
    "mr_ufal": 59.85,
    "mt_mudt": 80.04,
    "orv_birchbark": 58.54,
    "pl_mpdt": 75.06,
    "pro_corag": 74.8,
    "pt_dantestocks": 86.05,
    "qaf_arabizi": 49.93,
    "sdh_garrusi": 62.09,
    "sq_staf": 65.86,
    "te_mtg": 84.35,
    "th_tud": 50.87,
    "tr_atis": 87.75,
    "tr_framenet": 84.36,
    "ug_udt": 64.94,
    "vi_vtb": 49.57,
    "wo_wtb": 78.02,
    "yi_yitb": 85.56,
}

# LAS from raw text, from Stanza's performance page (Qi et al. 2020), for those treebanks that it
# has too. It gives no sizes, and its release is 2.12, so a training set may have changed since.
STANZA = {
    "af_afribooms": 86.14,
    "cop_scriptorium": 64.43,
    "cs_cltt": 79.71,
    "en_atis": 92.61,
    "en_eslspok": 90.73,
    "en_ewt": 86.77,
    "fo_farpahc": 80.07,
    "fr_parisstories": 73.95,
    "fr_rhapsodie": 80.72,
    "ga_twittirish": 67.6,
    "it_markit": 80.63,
    "it_twittiro": 73.55,
    "lt_hse": 38.25,
    "mr_ufal": 59.56,
    "mt_mudt": 78.22,
    "orv_birchbark": 50.82,
    "qaf_arabizi": 47.88,
    "te_mtg": 81.64,
    "tr_atis": 86.91,
    "tr_framenet": 83.78,
    "ug_udt": 63.42,
    "vi_vtb": 51.49,
    "wo_wtb": 77.32,
}
