package dev.tvec.vip.math;

/**
 * Minimax polynomials, lowest order first, and constants in parts: for F32, then for F64.
 * DeriveCoefficients, among the tests, writes this file.
 */
@SuppressWarnings("ImmutableEnumChecker") // The arrays stay in this package, which only reads them.
enum Coefficients {
  /** π, as a sum. */
  PI(
      new double[] {0x1.921fb6p1, -0x1.777a5cp-24, -0x1.ee59dap-49},
      new double[] {0x1.921fb54442d18p1, 0x1.1a62633145c07p-53, -0x1.f1976b7ed8fbcp-109}),
  /** π, as a sum of positive parts. */
  PI_FROM_BELOW(
      new double[] {0x1.921fb4p1, 0x1.4442dp-23, 0x1.846988p-47},
      new double[] {0x1.921fb54442d18p1, 0x1.1a62633145c06p-53, 0x1.c1cd129024e08p-106}),
  /** ln 2, as a sum. */
  LN_2(
      new double[] {0x1.62e43p-1, -0x1.05c61p-29},
      new double[] {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56}),
  /** 1 / ln 10, as a sum. */
  LOG10_E(
      new double[] {0x1.bcb7b2p-2, -0x1.5b235ep-27},
      new double[] {0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57}),
  /** 1 / 12, as a sum. */
  TWELFTH(
      new double[] {0x1.555556p-4, -0x1.555556p-29},
      new double[] {0x1.5555555555555p-4, 0x1.5555555555555p-58}),
  /** √½, as a sum. */
  HALF_ROOT_2(
      new double[] {0x1.6a09e6p-1, 0x1.9fcef4p-27},
      new double[] {0x1.6a09e667f3bcdp-1, -0x1.bdd3413b26456p-55}),
  /** (ln 2π - 1) / 2, as a sum. */
  STIRLING_CONSTANT(new double[] {0x1.acfe3ap-2}, new double[] {0x1.acfe390c97d69p-2}),
  /** eʳ = 1 + r p(r), within ±ln 2. */
  EXP(
      new double[] {
        0x1.0p0,
        0x1.00000cp-1,
        0x1.55552ep-3,
        0x1.5549bap-5,
        0x1.111bd4p-7,
        0x1.71ce6ep-10,
        0x1.9fcf8p-13
      },
      new double[] {
        0x1.fffffffffffffp-1,
        0x1.fffffffffffefp-2,
        0x1.555555555560dp-3,
        0x1.5555555556d18p-5,
        0x1.1111111106a25p-7,
        0x1.6c16c169767aap-10,
        0x1.a01a01b0c4efbp-13,
        0x1.a01a05cf67955p-16,
        0x1.71de2d97f4edcp-19,
        0x1.27e1a51a36f87p-22,
        0x1.ae6cd5aa57616p-26,
        0x1.2187aea9373b6p-29,
        0x1.60277d02dd5f3p-33
      }),
  /** The same, shorter. */
  EXP_FAST(
      new double[] {
        0x1.00001cp0, 0x1.ffff6ap-2, 0x1.5542c6p-3, 0x1.556bf2p-5, 0x1.16549ap-7, 0x1.6baa9cp-10
      },
      new double[] {
        0x1.fffffffffffep-1,
        0x1.000000000009dp-1,
        0x1.5555555557d68p-3,
        0x1.555555554587ap-5,
        0x1.1111110e246f4p-7,
        0x1.6c16c17ce9a7p-10,
        0x1.a01a072a318c4p-13,
        0x1.a019f259f36fap-16,
        0x1.71d93eb76b085p-19,
        0x1.27ea94d683f15p-22,
        0x1.b2a402b4e6868p-26,
        0x1.1e744564c6c1fp-29
      }),
  /** eʳ = 1 + r + r²/2 + r³ p(r), within ±ln √2. */
  EXP_TAIL(
      new double[] {0x1.555556p-3, 0x1.5554f6p-5, 0x1.111004p-7, 0x1.6d3c98p-10, 0x1.a2438cp-13},
      new double[] {
        0x1.5555555555559p-3,
        0x1.5555555555556p-5,
        0x1.111111110f626p-7,
        0x1.6c16c16c1629bp-10,
        0x1.a01a01b023348p-13,
        0x1.a01a01a6481e6p-16,
        0x1.71ddf7a583fffp-19,
        0x1.27e4de426d9ecp-22,
        0x1.af600a9895507p-26,
        0x1.1f6bbc81cb5e3p-29
      }),
  /** ln(1 + f) = f + f² p(f), for 1 + f from √½ to √2; F32 only. */
  LOG(
      new double[] {
        -0x1.fffffap-2,
        0x1.5556fp-2,
        -0x1.0004a6p-2,
        0x1.98d394p-3,
        -0x1.535c9ep-3,
        0x1.317de8p-3,
        -0x1.25028p-3,
        0x1.65e03ap-4
      },
      new double[] {}),
  /** The same, shorter. */
  LOG_FAST(
      new double[] {
        -0x1.00011cp-1, 0x1.55304cp-2, -0x1.fe585ap-3, 0x1.a2cf48p-3, -0x1.7ca5c2p-3, 0x1.e94458p-4
      },
      new double[] {}),
  /** 2 atanh(u/2) = u + u³ p(u²). */
  ATANH(
      new double[] {0x1.55557ap-4, 0x1.995ed4p-7, 0x1.31e0dap-9},
      new double[] {
        0x1.5555555555592p-4,
        0x1.999999997fedfp-7,
        0x1.24924941e6af1p-9,
        0x1.c71c520ea9eefp-12,
        0x1.74663e4e57c3ep-14,
        0x1.39a1c0505ef8p-16,
        0x1.2f057e888aed6p-18
      }),
  /** The same, shorter; F64 only. */
  ATANH_FAST(
      new double[] {},
      new double[] {
        0x1.5555555553952p-4,
        0x1.999999a298617p-7,
        0x1.249241745b54p-9,
        0x1.c7227a1240fa3p-12,
        0x1.732be14b324dp-14,
        0x1.587ae5aea0a13p-16
      }),
  /** 2 atanh(u/2) = u + u³/12 + u⁵ p(u²). */
  ATANH_TAIL(
      new double[] {0x1.999ap-7, 0x1.24527cp-9, 0x1.dfa22p-12},
      new double[] {
        0x1.9999999999b31p-7,
        0x1.2492492457b86p-9,
        0x1.c71c722d9036cp-12,
        0x1.745ce9d4acf3dp-14,
        0x1.3b1eeec1dd4cbp-16,
        0x1.0f7fa8cc0985dp-18,
        0x1.0e45133af14aap-20
      }),
  /** sin r = r + r³ p(r²), within ±π/2. */
  SIN(
      new double[] {-0x1.55554cp-3, 0x1.110edp-7, -0x1.9f6df2p-13, 0x1.5d92d8p-19},
      new double[] {
        -0x1.5555555555555p-3,
        0x1.11111111110c5p-7,
        -0x1.a01a01a014926p-13,
        0x1.71de3a527c1e7p-19,
        -0x1.ae6454c14f37ap-26,
        0x1.6123c7c04ba1ep-33,
        -0x1.ae420c00961f5p-41,
        0x1.8808dbdd45e78p-49
      }),
  /** The same, shorter, and never above 1. */
  SIN_FAST(
      new double[] {-0x1.5550d4p-3, 0x1.106b48p-7, -0x1.845dcep-13},
      new double[] {
        -0x1.5555555555495p-3,
        0x1.111111110991fp-7,
        -0x1.a01a0199db7bbp-13,
        0x1.71de37da6f0f5p-19,
        -0x1.ae6347663167fp-26,
        0x1.60e47db9f63fap-33,
        -0x1.9ece047dba10bp-41
      }),
  /** cos r = 1 + r² p(r²), within ±π/2. */
  COS(
      new double[] {-0x1.ffffd2p-2, 0x1.554faap-5, -0x1.6b3816p-10, 0x1.850c26p-16},
      new double[] {
        -0x1.ffffffffffffdp-2,
        0x1.5555555555413p-5,
        -0x1.6c16c16c0b51cp-10,
        0x1.a01a0199d978dp-16,
        -0x1.27e4f9946de84p-22,
        0x1.1eece52dfb449p-29,
        -0x1.93520519711e9p-37,
        0x1.9f4559f2349ap-45
      }),
  /** sin r = r + r³ p(r²), within ±π/4. */
  SIN_QUARTER(
      new double[] {-0x1.555556p-3, 0x1.111172p-7, -0x1.a05686p-13, 0x1.7b4a6ep-19},
      new double[] {
        -0x1.5555555555555p-3,
        0x1.111111111106cp-7,
        -0x1.a01a019fff4dfp-13,
        0x1.71de3a356a494p-19,
        -0x1.ae642f2bab66cp-26,
        0x1.610bdb661aa11p-33,
        -0x1.a12b402baa701p-41
      }),
  /** cos r = 1 - r²/2 + r⁴ p(r²), within ±π/4. */
  COS_QUARTER(
      new double[] {0x1.55554ap-5, -0x1.6c0c16p-10, 0x1.99def6p-16},
      new double[] {
        0x1.555555555554ap-5,
        -0x1.6c16c16c14dc4p-10,
        0x1.a01a019c515ep-16,
        -0x1.27e4f7c23cb31p-22,
        0x1.1ee9b9ebfbf6dp-29,
        -0x1.8f94275705a77p-37
      }),
  /** tan r = r + r³ p(r²), within ±π/4. */
  TAN(
      new double[] {
        0x1.555564p-2,
        0x1.110c88p-3,
        0x1.bb0b9ap-5,
        0x1.5ab7c4p-6,
        0x1.6d765p-7,
        -0x1.4df184p-12,
        0x1.2c2706p-8
      },
      new double[] {
        0x1.5555555555565p-2,
        0x1.111111110fd6ap-3,
        0x1.ba1ba1bb2ff21p-5,
        0x1.664f4845582f4p-6,
        0x1.226e3d79b0b06p-7,
        0x1.d6d26d39a3bbfp-9,
        0x1.7db844cdbf189p-10,
        0x1.3479fb12f5de9p-11,
        0x1.0168d7fadfebdp-12,
        0x1.4c167be47a8abp-14,
        0x1.3b0a3a61ae15ep-14,
        -0x1.29ca8db54d2a5p-15,
        0x1.dc4c3671f3f33p-15,
        -0x1.da289bf41c258p-16,
        0x1.663efbdbbda75p-17
      }),
  /** The same, shorter. */
  TAN_FAST(
      new double[] {0x1.555b4ap-2, 0x1.100f6cp-3, 0x1.d5dc38p-5, 0x1.89c99ap-7, 0x1.55356p-6},
      new double[] {
        0x1.5555555555d9ep-2,
        0x1.1111111091f5cp-3,
        0x1.ba1ba20f1f5dcp-5,
        0x1.664f3a3b48a72p-6,
        0x1.226f9e46512b4p-7,
        0x1.d6a6389eba5e2p-9,
        0x1.7f9298b68c6abp-10,
        0x1.26dcae98ea0efp-11,
        0x1.461cfa9359c5dp-12,
        -0x1.0b72f4774949ep-15,
        0x1.94cbf11455ddfp-13,
        -0x1.97dd038f091b5p-14,
        0x1.976d63d28138dp-15
      }),
  /** asin x = x + x³ p(x²), within ±½. */
  ASIN(
      new double[] {
        0x1.55554cp-3, 0x1.3338acp-4, 0x1.6ca754p-5, 0x1.04d2eap-5, 0x1.d52182p-7, 0x1.34c714p-5
      },
      new double[] {
        0x1.5555555555577p-3,
        0x1.333333332e13p-4,
        0x1.6db6db721271p-5,
        0x1.f1c71a94f012ap-6,
        0x1.6e8bdee08bfc2p-6,
        0x1.1c49f05775929p-6,
        0x1.ca1f8df6489e1p-7,
        0x1.7585853c735d1p-7,
        0x1.613ca59cdf122p-7,
        0x1.e5f40ce790b23p-9,
        0x1.639ce35bc8049p-6,
        -0x1.57fe1725b8c3p-6,
        0x1.0b46ebf5cc97ap-5
      }),
  /** atan x = x + x³ p(x²), within ±½. */
  ATAN(
      new double[] {
        -0x1.555552p-2, 0x1.999744p-3, -0x1.24503p-3, 0x1.c0726cp-4, -0x1.480d6p-4, 0x1.3fd5d4p-5
      },
      new double[] {
        -0x1.5555555555552p-2,
        0x1.99999999990d6p-3,
        -0x1.249249245367p-3,
        0x1.c71c71aaf1372p-4,
        -0x1.745d138f88bep-4,
        0x1.3b1360b58a948p-4,
        -0x1.110c7169777e4p-4,
        0x1.e182dcc55160cp-5,
        -0x1.ac72d1dbabcecp-5,
        0x1.77fcb5a80d257p-5,
        -0x1.301eb22658f96p-5,
        0x1.83ad6efc57f57p-6,
        -0x1.1242eb1aa2d3dp-7
      }),
  /** tanh x = x + x³ p(x²), near zero. */
  TANH(
      new double[] {
        -0x1.555504p-2, 0x1.11017ap-3, -0x1.b8162ep-5, 0x1.567eccp-6, -0x1.c1980ap-8, 0x1.55da38p-10
      },
      new double[] {
        -0x1.5555555555519p-2,
        0x1.111111110dbep-3,
        -0x1.ba1ba1b80c9abp-5,
        0x1.664f483005ac2p-6,
        -0x1.226e2da3dab5bp-7,
        0x1.d6d2e07e2034fp-9,
        -0x1.7d995e714d7dbp-10,
        0x1.350c2e004bea8p-11,
        -0x1.f23ae8015599dp-13,
        0x1.895f49dc0e7a3p-14,
        -0x1.22aeb4b83a4d6p-15,
        0x1.6dd58b2108a01p-17,
        -0x1.4c6f27ec5976dp-19,
        0x1.3819a0f893dd3p-22
      }),
  /** erf x = x + x p(x²), near zero. */
  ERF(
      new double[] {
        0x1.06eba8p-3,
        -0x1.81274p-2,
        0x1.ce2d6p-4,
        -0x1.b80088p-6,
        0x1.544332p-8,
        -0x1.a5c656p-11,
        0x1.4e7e2ep-14
      },
      new double[] {
        0x1.06eba8214db69p-3,
        -0x1.812746b037a3p-2,
        0x1.ce2f21a0469eap-4,
        -0x1.b82ce313d1e1fp-6,
        0x1.565bcd46cdd69p-8,
        -0x1.c02dbf657e5c5p-11,
        0x1.f9a49c94dd9e3p-14,
        -0x1.f4f1d7ecf1e22p-17,
        0x1.bbab9102fc8bfp-20,
        -0x1.703c6286df633p-23,
        0x1.6323fbbf1f103p-26,
        -0x1.012f7b004aff5p-28,
        0x1.304894d506365p-31
      }),
  /** erfc x = exp(p(t) - x²), where t is how far x is past the near range. */
  ERFC(
      new double[] {
        -0x1.9e3b64p-1,
        -0x1.51727cp-1,
        0x1.51c502p-3,
        -0x1.6988bcp-5,
        0x1.5b4a44p-7,
        -0x1.033ec2p-9,
        0x1.add96ep-13
      },
      new double[] {
        -0x1.9e3b6464e8b02p-1,
        -0x1.51726c412a31bp-1,
        0x1.51c475e36e421p-3,
        -0x1.69a8fb47463b2p-5,
        0x1.5d7d4b16559eep-7,
        -0x1.0e942c7f99867p-9,
        0x1.d2edd7bdab5c5p-13,
        0x1.5a49f7e127456p-15,
        -0x1.147d6f40100fp-15,
        0x1.7027055c9b35ep-17,
        -0x1.262a12702a1d6p-19,
        0x1.d37bdf8e1cb8ep-24,
        0x1.d12c338618073p-24,
        -0x1.9fb3ea9451892p-25,
        0x1.8c54a3e1afd7cp-27,
        -0x1.d9cf64db30164p-30,
        0x1.4ea365627401ep-33,
        -0x1.ac459d9dfc35p-38
      }),
  /** (1 + 2x) exp(x²) erfc x = 1 + p(t), where t = (x - pivot) / (x + pivot). */
  ERFC_SCALED(
      new double[] {
        0x1.e66d06p-3,
        -0x1.1f366ep-3,
        0x1.d5e106p-9,
        0x1.50fdf8p-4,
        -0x1.bd9ea6p-4,
        0x1.7a498cp-4,
        -0x1.e11ed8p-5,
        0x1.cbb14ap-6,
        -0x1.44a74ap-7,
        0x1.2fa8acp-9,
        0x1.1f896ep-10
      },
      new double[] {
        0x1.e66d05aeaee14p-3,
        -0x1.1f367683f899dp-3,
        0x1.d5f2948158ff9p-9,
        0x1.510169d095e82p-4,
        -0x1.bda9309a27412p-4,
        0x1.7a14188aaf0f8p-4,
        -0x1.e0d0fa6e308abp-5,
        0x1.d0b0037848ebfp-6,
        -0x1.3f603c2d95d6p-7,
        0x1.cc3a1148b0a9fp-10,
        0x1.33fb223b5fd23p-12,
        -0x1.303fe3791bbb3p-12,
        0x1.b1440952cc7e3p-15,
        0x1.779987df13836p-16,
        -0x1.7ffe1fcfee427p-17,
        -0x1.07504552cc22dp-20,
        0x1.d590573a2c276p-20,
        -0x1.924200282914p-25,
        -0x1.0ff948eacb494p-22,
        0x1.fb73524a0c0dfp-27,
        0x1.19f3baac9a781p-25,
        -0x1.c4da92d33c1bdp-32,
        -0x1.355e3353ab276p-29
      }),
  /** The normal quantile is (2p - 1) p(w - central / 2), where w = -ln(4p (1 - p)). */
  QUANTILE(
      new double[] {
        0x1.2b57ecp1,
        0x1.5bc944p-2,
        -0x1.1799cp-7,
        -0x1.1297bep-10,
        0x1.14d24ap-12,
        -0x1.49ad68p-16,
        -0x1.022c6ep-19,
        0x1.444396p-21,
        -0x1.4ebc8cp-25,
        -0x1.c75c6ep-28,
        0x1.28567ep-30
      },
      new double[] {
        0x1.2b57ec65a8009p1,
        0x1.5bc94440cc7ebp-2,
        -0x1.179b257405b72p-7,
        -0x1.12994fbb839efp-10,
        0x1.14e8fc427b5dbp-12,
        -0x1.49627603360ep-16,
        -0x1.032ee39f393dp-19,
        0x1.4186bea16bcacp-21,
        -0x1.6125ab012d07p-25,
        -0x1.8faf5d5da8714p-28,
        0x1.98a5c52cccbf8p-30,
        -0x1.50c0c59caf28fp-34,
        -0x1.42dfb708c01b9p-36,
        0x1.05c290845b163p-38,
        -0x1.020cab09b0853p-43,
        -0x1.fd4beea3b3ce2p-45,
        0x1.4f2f6e42f7546p-47,
        -0x1.1e3701bd14a8p-54,
        -0x1.a420012dd734fp-53,
        0x1.9d47d99bd1a42p-56,
        0x1.c89c928487e14p-60,
        -0x1.2d9010545e05ap-61,
        -0x1.3b563a7c7a297p-73,
        0x1.70443cce90f7ep-68
      }),
  /** Its size is √w p(w^(-1/4) - middle) in the near tail. */
  QUANTILE_NEAR(
      new double[] {
        0x1.5942fep0,
        -0x1.268542p-2,
        -0x1.0c9ca6p-4,
        0x1.258254p0,
        0x1.e383f4p-1,
        -0x1.a06a54p1,
        -0x1.f2c14ep3,
        -0x1.f0f4a6p1
      },
      new double[] {
        0x1.5942fd1205caep0,
        -0x1.26853f4567c08p-2,
        -0x1.0c28e50bd184dp-4,
        0x1.2563319de86b2p0,
        0x1.d2dc2b451b86bp-1,
        -0x1.7af08687697f8p1,
        -0x1.b13c54b10b0e1p3,
        -0x1.78aaae528ad91p5,
        0x1.b79daebba9b5bp5,
        0x1.8746731d971b3p10,
        0x1.a41644b5dcfa6p11,
        -0x1.18fcb3a9ecf36p15,
        -0x1.178d20f520517p17,
        0x1.97f0503d3f0bdp19,
        0x1.d9fd332d12d64p21,
        -0x1.3c8cd1bd25e8dp24,
        -0x1.22ab5c3f5fb4ep26,
        0x1.b3127705b404p28,
        0x1.8949d3d6822cap29,
        -0x1.56a3d6f1d1e57p32
      }),
  /** The same in the far tail. */
  QUANTILE_FAR(
      new double[] {
        0x1.64ed9p0, -0x1.66f2e2p-3, -0x1.bc7cfp-2, 0x1.ca989ep-4, 0x1.6dde84p0, 0x1.2ab29p-2
      },
      new double[] {
        0x1.64ed9040fcb39p0,
        -0x1.66f2ddb8e4269p-3,
        -0x1.bc80a60666f55p-2,
        0x1.cb0fd1f4015b1p-4,
        0x1.6b602a53ecfb1p0,
        0x1.0ca42e0efa41dp-1,
        -0x1.3afb20c2180d9p0,
        -0x1.14b2daf090521p0,
        -0x1.b61b26e9a874cp-1,
        0x1.5d26c01d855cp1,
        0x1.1ec606fb6595p1,
        -0x1.9db3fb1cdfb02p-2,
        -0x1.0793e8dd5bec3p3,
        0x1.9a14113de51cp3,
        0x1.a8050cadd9ff4p6,
        -0x1.068e88010f089p5,
        -0x1.1ff6d0dbaee29p12,
        -0x1.6ea2dd5aef2ep14,
        -0x1.37144b53d5c0dp15
      }),
  /** ln Γ(2 + e) = e p(e), within ±½. */
  LOG_GAMMA(
      new double[] {
        0x1.b0ee6p-2,
        0x1.4a34ccp-2,
        -0x1.13df28p-4,
        0x1.51336cp-6,
        -0x1.e50a6ep-8,
        0x1.7a08aap-9,
        -0x1.1f1a9p-10,
        0x1.237278p-11,
        -0x1.beb8d4p-12
      },
      new double[] {
        0x1.b0ee6072093cep-2,
        0x1.4a34cc4a60fa6p-2,
        -0x1.13e001a557528p-4,
        0x1.51322ac7d87bep-6,
        -0x1.e404fc21e8923p-8,
        0x1.7add6ead6563bp-9,
        -0x1.38ac5bf4ec196p-10,
        0x1.0b36af9de15d5p-11,
        -0x1.d3fd6e7a085bfp-13,
        0x1.a127ad9105e6p-14,
        -0x1.78d877a509025p-15,
        0x1.580cd9dad722fp-16,
        -0x1.3d55694bd8ca4p-17,
        0x1.25d2e06334009p-18,
        -0x1.08c22104f3ffbp-19,
        0x1.f634aa173bf6ap-21,
        -0x1.3793861cfdba1p-21,
        0x1.1b0617d80babap-22,
        -0x1.2bc7ab2c54c0ap-28
      }),
  /** ln Γ(x) = (x - ½) (ln x - 1) + constant + p(1/x²) / x. */
  STIRLING(
      new double[] {0x1.555532p-4, -0x1.6917d8p-9},
      new double[] {
        0x1.55555555554a2p-4,
        -0x1.6c16c165829f2p-9,
        0x1.a019de42b48dbp-11,
        -0x1.37ff0554fcad1p-11,
        0x1.b37a2a655cf72p-11,
        -0x1.8cc36883fc1f6p-10
      }),
  /** sin(πr) / π = r + r³ p(r²), within ±½. */
  SIN_PI(
      new double[] {-0x1.a51a5ap0, 0x1.9f9936p-1, -0x1.8606aap-3, 0x1.94e742p-6},
      new double[] {
        -0x1.a51a6625307d3p0,
        0x1.9f9cb402bc429p-1,
        -0x1.86a8e4720a1dap-3,
        0x1.ac6805cc89876p-6,
        -0x1.33816997b1e1bp-9,
        0x1.3746a18104075p-13,
        -0x1.d3e6a245e8cecp-18,
        0x1.07435828a195ap-22
      }),
  /** ∛(1 + f) = p(f) to half precision, for 1 + f from √½ to √2. */
  CBRT(
      new double[] {0x1.000056p0, 0x1.5538bcp-2, -0x1.c9227cp-4, 0x1.0cf4cp-4, -0x1.311a04p-5},
      new double[] {
        0x1.ffffffff536a4p-1,
        0x1.5555545285c8cp-2,
        -0x1.c71c67e7d7028p-4,
        0x1.f9b214b13f605p-5,
        -0x1.5126c67d5a2fp-5,
        0x1.ed3f2f3808c79p-6,
        -0x1.7e020dba65b99p-6,
        0x1.468927ebacb38p-6,
        -0x1.2b0456ac11048p-6,
        0x1.59eaba81c5658p-7
      });

  private final double[] singles;
  private final double[] doubles;

  Coefficients(double[] singles, double[] doubles) {
    this.singles = singles;
    this.doubles = doubles;
  }

  double[] of(boolean single) {
    return single ? singles : doubles;
  }
}
