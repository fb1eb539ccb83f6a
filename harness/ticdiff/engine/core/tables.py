"""Vanilla's states and thing types, as text. definitions.py reads them.

This module is not compiled. The tests check it against the tables inside a running port.
"""
# ruff: noqa: E501

STATES = """\
  0 TROO -1 > 0
  1 SHTG 0:Light0 > 0
  2 PUNG 1:WeaponReady > 2
  3 PUNG 1:Lower > 3
  4 PUNG 1:Raise > 4
  5 PUNG 4 4:Punch 5 4 5:ReFire > 2
 10 PISG 1:WeaponReady > 10
 11 PISG 1:Lower > 11
 12 PISG 1:Raise > 12
 13 PISG 4 6:FirePistol 4 5:ReFire > 10
 17 PISF 7:Light1 > 1
 18 SHTG 1:WeaponReady > 18
 19 SHTG 1:Lower > 19
 20 SHTG 1:Raise > 20
 21 SHTG 3 7:FireShotgun 5 5 4 5 5 3 7:ReFire > 18
 30 SHTF 4:Light1 3:Light2 > 1
 32 SHT2 1:WeaponReady > 32
 33 SHT2 1:Lower > 33
 34 SHT2 1:Raise > 34
 35 SHT2 3 7:FireShotgun2 7 7:CheckReload 7:OpenShotgun2 7 7:LoadShotgun2 6 6:CloseShotgun2 5:ReFire > 32
 45 SHT2 7 3 > 33
 47 SHT2 5:Light1 4:Light2 > 1
 49 CHGG 1:WeaponReady > 49
 50 CHGG 1:Lower > 50
 51 CHGG 1:Raise > 51
 52 CHGG 4:FireCGun 4:FireCGun 0:ReFire > 49
 55 CHGF 5:Light1 > 1
 56 CHGF 5:Light2 > 1
 57 MISG 1:WeaponReady > 57
 58 MISG 1:Lower > 58
 59 MISG 1:Raise > 59
 60 MISG 8:GunFlash 12:FireMissile 0:ReFire > 57
 63 MISF 3:Light1 4 4:Light2 4:Light2 > 1
 67 SAWG 4:WeaponReady 4:WeaponReady > 67
 69 SAWG 1:Lower > 69
 70 SAWG 1:Raise > 70
 71 SAWG 4:Saw 4:Saw 0:ReFire > 67
 74 PLSG 1:WeaponReady > 74
 75 PLSG 1:Lower > 75
 76 PLSG 1:Raise > 76
 77 PLSG 3:FirePlasma 20:ReFire > 74
 79 PLSF 4:Light1 > 1
 80 PLSF 4:Light1 > 1
 81 BFGG 1:WeaponReady > 81
 82 BFGG 1:Lower > 82
 83 BFGG 1:Raise > 83
 84 BFGG 20:BFGsound 10:GunFlash 10:FireBFG 20:ReFire > 81
 88 BFGF 11:Light1 6:Light2 > 1
 90 BLUD 8*3 > 0
 93 PUFF 4*4 > 0
 97 BAL1 4 4 > 97
 99 BAL1 6*3 > 0
102 BAL2 4 4 > 102
104 BAL2 6*3 > 0
107 PLSS 6 6 > 107
109 PLSE 4*5 > 0
114 MISL 1 > 114
115 BFS1 4 4 > 115
117 BFE1 8 8 8:BFGSpray 8*3 > 0
123 BFE2 8*4 > 0
127 MISL 8:Explode 6 4 > 0
130 TFOG 6*12 > 0
142 IFOG 6*7 > 0
149 PLAY -1 > 0
150 PLAY 4*4 > 150
154 PLAY 12 > 149
155 PLAY 6 > 154
156 PLAY 4 4:Pain > 149
158 PLAY 10 10:PlayerScream 10:Fall 10*3 -1 > 0
165 PLAY 5 5:XScream 5:Fall 5*5 -1 > 0
174 POSS 10:Look 10:Look > 174
176 POSS 4:Chase*8 > 176
184 POSS 10:FaceTarget 8:PosAttack 8 > 176
187 POSS 3 3:Pain > 176
189 POSS 5 5:Scream 5:Fall 5 -1 > 0
194 POSS 5 5:XScream 5:Fall 5*5 -1 > 0
203 POSS 5*4 > 176
207 SPOS 10:Look 10:Look > 207
209 SPOS 3:Chase*8 > 209
217 SPOS 10:FaceTarget 10:SPosAttack 10 > 209
220 SPOS 3 3:Pain > 209
222 SPOS 5 5:Scream 5:Fall 5 -1 > 0
227 SPOS 5 5:XScream 5:Fall 5*5 -1 > 0
236 SPOS 5*5 > 209
241 VILE 10:Look 10:Look > 241
243 VILE 2:VileChase*12 > 243
255 VILE 0:VileStart 10:FaceTarget 8:VileTarget 8:FaceTarget*6 8:VileAttack 20 > 243
266 VILE 10*3 > 243
269 VILE 5 5:Pain > 243
271 VILE 7 7:Scream 7:Fall 7*4 5 5 -1 > 0
281 FIRE 2:StartFire 2:Fire*3 2:FireCrackle 2:Fire*13 2:FireCrackle 2:Fire*11 > 0
311 PUFF 4*5 > 0
316 FATB 2:Tracer 2:Tracer > 316
318 FBXP 8 6 4 > 0
321 SKEL 10:Look 10:Look > 321
323 SKEL 2:Chase*12 > 323
335 SKEL 0:FaceTarget 6:SkelWhoosh 6:FaceTarget 6:SkelFist > 323
339 SKEL 0:FaceTarget 10:FaceTarget 10:SkelMissile 10:FaceTarget > 323
343 SKEL 5 5:Pain > 323
345 SKEL 7 7 7:Scream 7:Fall 7 -1 > 0
351 SKEL 5*6 > 323
357 MANF 4 4 > 357
359 MISL 8 6 4 > 0
362 FATT 15:Look 15:Look > 362
364 FATT 4:Chase*12 > 364
376 FATT 20:FatRaise 10:FatAttack1 5:FaceTarget 5:FaceTarget 10:FatAttack2 5:FaceTarget 5:FaceTarget 10:FatAttack3 5:FaceTarget 5:FaceTarget > 364
386 FATT 3 3:Pain > 364
388 FATT 6 6:Scream 6:Fall 6*6 -1:BossDeath > 0
398 FATT 5*8 > 364
406 CPOS 10:Look 10:Look > 406
408 CPOS 3:Chase*8 > 408
416 CPOS 10:FaceTarget 4:CPosAttack 4:CPosAttack 1:CPosRefire > 417
420 CPOS 3 3:Pain > 408
422 CPOS 5 5:Scream 5:Fall 5*3 -1 > 0
429 CPOS 5 5:XScream 5:Fall 5 5 -1 > 0
435 CPOS 5*7 > 408
442 TROO 10:Look 10:Look > 442
444 TROO 3:Chase*8 > 444
452 TROO 8:FaceTarget 8:FaceTarget 6:TroopAttack > 444
455 TROO 2 2:Pain > 444
457 TROO 8 8:Scream 6 6:Fall -1 > 0
462 TROO 5 5:XScream 5 5:Fall 5*3 -1 > 0
470 TROO 8 8 6*3 > 444
475 SARG 10:Look 10:Look > 475
477 SARG 2:Chase*8 > 477
485 SARG 8:FaceTarget 8:FaceTarget 8:SargAttack > 477
488 SARG 2 2:Pain > 477
490 SARG 8 8:Scream 4 4:Fall 4 -1 > 0
496 SARG 5*6 > 477
502 HEAD 10:Look > 502
503 HEAD 3:Chase > 503
504 HEAD 5:FaceTarget 5:FaceTarget 5:HeadAttack > 503
507 HEAD 3 3:Pain 6 > 503
510 HEAD 8 8:Scream 8 8 8:Fall -1 > 0
516 HEAD 8*6 > 503
522 BAL7 4 4 > 522
524 BAL7 6*3 > 0
527 BOSS 10:Look 10:Look > 527
529 BOSS 3:Chase*8 > 529
537 BOSS 8:FaceTarget 8:FaceTarget 8:BruisAttack > 529
540 BOSS 2 2:Pain > 529
542 BOSS 8 8:Scream 8 8:Fall 8 8 -1:BossDeath > 0
549 BOSS 8*7 > 529
556 BOS2 10:Look 10:Look > 556
558 BOS2 3:Chase*8 > 558
566 BOS2 8:FaceTarget 8:FaceTarget 8:BruisAttack > 558
569 BOS2 2 2:Pain > 558
571 BOS2 8 8:Scream 8 8:Fall 8 8 -1 > 0
578 BOS2 8*7 > 558
585 SKUL 10:Look 10:Look > 585
587 SKUL 6:Chase 6:Chase > 587
589 SKUL 10:FaceTarget 4:SkullAttack 4 4 > 591
593 SKUL 3 3:Pain > 587
595 SKUL 6 6:Scream 6 6:Fall 6 6 > 0
601 SPID 10:Look 10:Look > 601
603 SPID 3:Metal 3:Chase*3 3:Metal 3:Chase*3 3:Metal 3:Chase*3 > 603
615 SPID 20:FaceTarget 4:SPosAttack 4:SPosAttack 1:SpidRefire > 616
619 SPID 3 3:Pain > 603
621 SPID 20:Scream 10:Fall 10*7 30 -1:BossDeath > 0
632 BSPI 10:Look 10:Look > 632
634 BSPI 20 3:BabyMetal 3:Chase*5 3:BabyMetal 3:Chase*5 > 635
647 BSPI 20:FaceTarget 4:BspiAttack 4 1:SpidRefire > 648
651 BSPI 3 3:Pain > 635
653 BSPI 20:Scream 7:Fall 7*4 -1:BossDeath > 0
660 BSPI 5*7 > 635
667 APLS 5 5 > 667
669 APBX 5*5 > 0
674 CYBR 10:Look 10:Look > 674
676 CYBR 3:Hoof 3:Chase*5 3:Metal 3:Chase > 676
684 CYBR 6:FaceTarget 12:CyberAttack 12:FaceTarget 12:CyberAttack 12:FaceTarget 12:CyberAttack > 676
690 CYBR 10:Pain > 676
691 CYBR 10 10:Scream 10*3 10:Fall 10 10 30 -1:BossDeath > 0
701 PAIN 10:Look > 701
702 PAIN 3:Chase*6 > 702
708 PAIN 5:FaceTarget*3 0:PainAttack > 702
712 PAIN 6 6:Pain > 702
714 PAIN 8 8:Scream 8 8 8:PainDie 8 > 0
720 PAIN 8*6 > 702
726 SSWV 10:Look 10:Look > 726
728 SSWV 3:Chase*8 > 728
736 SSWV 10:FaceTarget 10:FaceTarget 4:CPosAttack 6:FaceTarget 4:CPosAttack 1:CPosRefire > 737
742 SSWV 3 3:Pain > 728
744 SSWV 5 5:Scream 5:Fall 5 -1 > 0
749 SSWV 5 5:XScream 5:Fall 5*5 -1 > 0
758 SSWV 5*5 > 728
763 KEEN -1 > 763
764 KEEN 6 6 6:Scream 6*7 6:KeenDie -1 > 0
776 KEEN 4 8:Pain > 763
778 BBRN -1 > 0
779 BBRN 36:BrainPain > 778
780 BBRN 100:BrainScream 10 10 -1:BrainDie > 0
784 SSWV 10:Look > 784
785 SSWV 181:BrainAwake 150:BrainSpit > 786
787 BOSF 3:SpawnSound 3:SpawnFly*3 > 787
791 FIRE 4:Fire*8 > 0
799 MISL 10 10 10:BrainExplode > 0
802 ARM1 6 7 > 802
804 ARM2 6 6 > 804
806 BAR1 6 6 > 806
808 BEXP 5 5:Scream 5 10:Explode 10 > 0
813 FCAN 4*3 > 813
816 BON1 6*6 > 816
822 BON2 6*6 > 822
828 BKEY 10 10 > 828
830 RKEY 10 10 > 830
832 YKEY 10 10 > 832
834 BSKU 10 10 > 834
836 RSKU 10 10 > 836
838 YSKU 10 10 > 838
840 STIM -1 > 0
841 MEDI -1 > 0
842 SOUL 6*6 > 842
848 PINV 6*4 > 848
852 PSTR -1 > 0
853 PINS 6*4 > 853
857 MEGA 6*4 > 857
861 SUIT -1 > 0
862 PMAP 6*6 > 862
868 PVIS 6 6 > 868
870 CLIP -1 > 0
871 AMMO -1 > 0
872 ROCK -1 > 0
873 BROK -1 > 0
874 CELL -1 > 0
875 CELP -1 > 0
876 SHEL -1 > 0
877 SBOX -1 > 0
878 BPAK -1 > 0
879 BFUG -1 > 0
880 MGUN -1 > 0
881 CSAW -1 > 0
882 LAUN -1 > 0
883 PLAS -1 > 0
884 SHOT -1 > 0
885 SGN2 -1 > 0
886 COLU -1 > 0
887 SMT2 -1 > 0
888 GOR1 10 15 8 6 > 888
892 PLAY -1 > 0
893 PLAY -1 > 0
894 POL2 -1 > 0
895 POL5 -1 > 0
896 POL4 -1 > 0
897 POL3 6 6 > 897
899 POL1 -1 > 0
900 POL6 6 8 > 900
902 GOR2 -1 > 0
903 GOR3 -1 > 0
904 GOR4 -1 > 0
905 GOR5 -1 > 0
906 SMIT -1 > 0
907 COL1 -1 > 0
908 COL2 -1 > 0
909 COL3 -1 > 0
910 COL4 -1 > 0
911 CAND -1 > 0
912 CBRA -1 > 0
913 COL6 -1 > 0
914 TRE1 -1 > 0
915 TRE2 -1 > 0
916 ELEC -1 > 0
917 CEYE 6*4 > 917
921 FSKU 6*3 > 921
924 COL5 14 14 > 924
926 TBLU 4*4 > 926
930 TGRN 4*4 > 930
934 TRED 4*4 > 934
938 SMBT 4*4 > 938
942 SMGT 4*4 > 942
946 SMRT 4*4 > 946
950 HDB1 -1 > 0
951 HDB2 -1 > 0
952 HDB3 -1 > 0
953 HDB4 -1 > 0
954 HDB5 -1 > 0
955 HDB6 -1 > 0
956 POB1 -1 > 0
957 POB2 -1 > 0
958 BRS1 -1 > 0
959 TLMP 4*4 > 959
963 TLP2 4*4 > 963
"""
"""A row is its first state's number, a sprite, a run of states, and the state that follows them.

A state is `tics[:action][*repeats]`, and leads to the next in its row. Actions have their C names
without the `A_`. State 0 removes the thing, and -1 tics last for ever.
"""

THINGS = """\
player           -1  100   0  16  56      100   0 0 255 2000c06 149 150 156   0 154 158 165   0 -      pldeth -      -      plpain
zombieman      3004   20   8  20  56      100   0 8 200  400006 174 176 187   0 184 189 194 203 posit1 podth1 posact pistol popain
shotgun-guy       9   30   8  20  56      100   0 8 170  400006 207 209 220   0 217 222 227 236 posit2 podth2 posact -      popain
arch-vile        64  700  15  20  56      500   0 8  10  400006 241 243 269   0 255 271   0   0 vilsit vildth vilact -      vipain
vile-fire        -1 1000   0  20  16      100   0 8   0     210 281   0   0   0   0   0   0   0 -      -      -      -      -
revenant         66  300  10  20  56      500   0 8 100  400006 321 323 343 335 339 345   0 351 skesit skedth skeact -      popain
revenant-shot    -1 1000 10u  11   8      100  10 8   0   10610 316   0   0   0   0 318   0   0 skeatk barexp -      -      -
smoke            -1 1000   0  20  16      100   0 8   0     210 311   0   0   0   0   0   0   0 -      -      -      -      -
mancubus         67  600   8  48  64     1000   0 8  80  400006 362 364 386   0 376 388   0 398 mansit mandth posact -      mnpain
mancubus-shot    -1 1000 20u   6   8      100   8 8   0   10610 357   0   0   0   0 359   0   0 firsht firxpl -      -      -
chaingunner      65   70   8  20  56      100   0 8 170  400006 406 408 420   0 416 422 429 435 posit2 podth2 posact -      popain
imp            3001   60   8  20  56      100   0 8 200  400006 442 444 455 452 452 457 462 470 bgsit1 bgdth1 bgact  -      popain
demon          3002  150  10  30  56      400   0 8 180  400006 475 477 488 485   0 490   0 496 sgtsit sgtdth dmact  sgtatk dmpain
spectre          58  150  10  30  56      400   0 8 180  440006 475 477 488 485   0 490   0 496 sgtsit sgtdth dmact  sgtatk dmpain
cacodemon      3005  400   8  31  56      400   0 8 128  404206 502 503 507   0 504 510   0 516 cacsit cacdth dmact  -      dmpain
baron          3003 1000   8  24  64     1000   0 8  50  400006 527 529 540 537 537 542   0 549 brssit brsdth dmact  -      dmpain
baron-shot       -1 1000 15u   6   8      100   8 8   0   10610 522   0   0   0   0 524   0   0 firsht firxpl -      -      -
hell-knight      69  500   8  24  64     1000   0 8  50  400006 556 558 569 566 566 571   0 578 kntsit kntdth dmact  -      dmpain
lost-soul      3006  100   8  16  56       50   3 8 256    4206 585 587 593   0 589 595   0   0 -      firxpl dmact  sklatk dmpain
mastermind        7 3000  12 128 100     1000   0 8  40  400006 601 603 619   0 615 621   0   0 spisit spidth dmact  shotgn dmpain
arachnotron      68  500  12  64  64      600   0 8 128  400006 632 634 651   0 647 653   0 660 bspsit bspdth bspact -      dmpain
cyberdemon       16 4000  16  40 110     1000   0 8  20  400006 674 676 690   0 684 691   0   0 cybsit cybdth dmact  -      dmpain
pain-elemental   71  400   8  31  56      400   0 8 128  404206 701 702 712   0 708 714   0 720 pesit  pedth  dmact  -      pepain
ss-guard         84   50   8  20  56      100   0 8 170  400006 726 728 742   0 736 744 749 758 sssit  ssdth  posact -      popain
keen             72  100   0  16  72 10000000   0 8 256  400306 763   0 776   0   0 764   0   0 -      keendt -      -      keenpn
boss-brain       88  250   0  16  16 10000000   0 8 255       6 778   0 779   0   0 780   0   0 -      bosdth -      -      bospn
boss-eye         89 1000   0  20  32      100   0 8   0      18 784 785   0   0   0   0   0   0 -      -      -      -      -
boss-target      87 1000   0  20  32      100   0 8   0      18   0   0   0   0   0   0   0   0 -      -      -      -      -
spawn-cube       -1 1000 10u   6  32      100   3 8   0   11610 787   0   0   0   0   0   0   0 bospit firxpl -      -      -
spawn-fire       -1 1000   0  20  16      100   0 8   0     210 791   0   0   0   0   0   0   0 -      -      -      -      -
barrel         2035   20   0  10  42      100   0 8   0   80006 806   0   0   0   0 808   0   0 -      barexp -      -      -
imp-shot         -1 1000 10u   6   8      100   3 8   0   10610  97   0   0   0   0  99   0   0 firsht firxpl -      -      -
cacodemon-shot   -1 1000 10u   6   8      100   5 8   0   10610 102   0   0   0   0 104   0   0 firsht firxpl -      -      -
rocket           -1 1000 20u  11   8      100  20 8   0   10610 114   0   0   0   0 127   0   0 rlaunc barexp -      -      -
plasma           -1 1000 25u  13   8      100   5 8   0   10610 107   0   0   0   0 109   0   0 plasma firxpl -      -      -
bfg-ball         -1 1000 25u  13   8      100 100 8   0   10610 115   0   0   0   0 117   0   0 -      rxplod -      -      -
arachno-shot     -1 1000 25u  13   8      100   5 8   0   10610 667   0   0   0   0 669   0   0 plasma firxpl -      -      -
puff             -1 1000   0  20  16      100   0 8   0     210  93   0   0   0   0   0   0   0 -      -      -      -      -
blood            -1 1000   0  20  16      100   0 8   0      10  90   0   0   0   0   0   0   0 -      -      -      -      -
teleport-fog     -1 1000   0  20  16      100   0 8   0     210 130   0   0   0   0   0   0   0 -      -      -      -      -
item-fog         -1 1000   0  20  16      100   0 8   0     210 142   0   0   0   0   0   0   0 -      -      -      -      -
teleport-exit    14 1000   0  20  16      100   0 8   0      18   0   0   0   0   0   0   0   0 -      -      -      -      -
bfg-flash        -1 1000   0  20  16      100   0 8   0     210 123   0   0   0   0   0   0   0 -      -      -      -      -
green-armor    2018 1000   0  20  16      100   0 8   0       1 802   0   0   0   0   0   0   0 -      -      -      -      -
blue-armor     2019 1000   0  20  16      100   0 8   0       1 804   0   0   0   0   0   0   0 -      -      -      -      -
health-bonus   2014 1000   0  20  16      100   0 8   0  800001 816   0   0   0   0   0   0   0 -      -      -      -      -
armor-bonus    2015 1000   0  20  16      100   0 8   0  800001 822   0   0   0   0   0   0   0 -      -      -      -      -
blue-card         5 1000   0  20  16      100   0 8   0 2000001 828   0   0   0   0   0   0   0 -      -      -      -      -
red-card         13 1000   0  20  16      100   0 8   0 2000001 830   0   0   0   0   0   0   0 -      -      -      -      -
yellow-card       6 1000   0  20  16      100   0 8   0 2000001 832   0   0   0   0   0   0   0 -      -      -      -      -
yellow-skull     39 1000   0  20  16      100   0 8   0 2000001 838   0   0   0   0   0   0   0 -      -      -      -      -
red-skull        38 1000   0  20  16      100   0 8   0 2000001 836   0   0   0   0   0   0   0 -      -      -      -      -
blue-skull       40 1000   0  20  16      100   0 8   0 2000001 834   0   0   0   0   0   0   0 -      -      -      -      -
stimpack       2011 1000   0  20  16      100   0 8   0       1 840   0   0   0   0   0   0   0 -      -      -      -      -
medikit        2012 1000   0  20  16      100   0 8   0       1 841   0   0   0   0   0   0   0 -      -      -      -      -
soulsphere     2013 1000   0  20  16      100   0 8   0  800001 842   0   0   0   0   0   0   0 -      -      -      -      -
invulnerable   2022 1000   0  20  16      100   0 8   0  800001 848   0   0   0   0   0   0   0 -      -      -      -      -
berserk        2023 1000   0  20  16      100   0 8   0  800001 852   0   0   0   0   0   0   0 -      -      -      -      -
invisibility   2024 1000   0  20  16      100   0 8   0  800001 853   0   0   0   0   0   0   0 -      -      -      -      -
radiation-suit 2025 1000   0  20  16      100   0 8   0       1 861   0   0   0   0   0   0   0 -      -      -      -      -
area-map       2026 1000   0  20  16      100   0 8   0  800001 862   0   0   0   0   0   0   0 -      -      -      -      -
light-amp      2045 1000   0  20  16      100   0 8   0  800001 868   0   0   0   0   0   0   0 -      -      -      -      -
megasphere       83 1000   0  20  16      100   0 8   0  800001 857   0   0   0   0   0   0   0 -      -      -      -      -
clip           2007 1000   0  20  16      100   0 8   0       1 870   0   0   0   0   0   0   0 -      -      -      -      -
bullet-box     2048 1000   0  20  16      100   0 8   0       1 871   0   0   0   0   0   0   0 -      -      -      -      -
rocket-ammo    2010 1000   0  20  16      100   0 8   0       1 872   0   0   0   0   0   0   0 -      -      -      -      -
rocket-box     2046 1000   0  20  16      100   0 8   0       1 873   0   0   0   0   0   0   0 -      -      -      -      -
cell           2047 1000   0  20  16      100   0 8   0       1 874   0   0   0   0   0   0   0 -      -      -      -      -
cell-pack        17 1000   0  20  16      100   0 8   0       1 875   0   0   0   0   0   0   0 -      -      -      -      -
shells         2008 1000   0  20  16      100   0 8   0       1 876   0   0   0   0   0   0   0 -      -      -      -      -
shell-box      2049 1000   0  20  16      100   0 8   0       1 877   0   0   0   0   0   0   0 -      -      -      -      -
backpack          8 1000   0  20  16      100   0 8   0       1 878   0   0   0   0   0   0   0 -      -      -      -      -
bfg            2006 1000   0  20  16      100   0 8   0       1 879   0   0   0   0   0   0   0 -      -      -      -      -
chaingun       2002 1000   0  20  16      100   0 8   0       1 880   0   0   0   0   0   0   0 -      -      -      -      -
chainsaw       2005 1000   0  20  16      100   0 8   0       1 881   0   0   0   0   0   0   0 -      -      -      -      -
launcher       2003 1000   0  20  16      100   0 8   0       1 882   0   0   0   0   0   0   0 -      -      -      -      -
plasma-rifle   2004 1000   0  20  16      100   0 8   0       1 883   0   0   0   0   0   0   0 -      -      -      -      -
shotgun        2001 1000   0  20  16      100   0 8   0       1 884   0   0   0   0   0   0   0 -      -      -      -      -
super-shotgun    82 1000   0  20  16      100   0 8   0       1 885   0   0   0   0   0   0   0 -      -      -      -      -
scenery          85 1000   0  16  16      100   0 8   0       2 959   0   0   0   0   0   0   0 -      -      -      -      -
scenery          86 1000   0  16  16      100   0 8   0       2 963   0   0   0   0   0   0   0 -      -      -      -      -
scenery        2028 1000   0  16  16      100   0 8   0       2 886   0   0   0   0   0   0   0 -      -      -      -      -
scenery          30 1000   0  16  16      100   0 8   0       2 907   0   0   0   0   0   0   0 -      -      -      -      -
scenery          31 1000   0  16  16      100   0 8   0       2 908   0   0   0   0   0   0   0 -      -      -      -      -
scenery          32 1000   0  16  16      100   0 8   0       2 909   0   0   0   0   0   0   0 -      -      -      -      -
scenery          33 1000   0  16  16      100   0 8   0       2 910   0   0   0   0   0   0   0 -      -      -      -      -
scenery          37 1000   0  16  16      100   0 8   0       2 913   0   0   0   0   0   0   0 -      -      -      -      -
scenery          36 1000   0  16  16      100   0 8   0       2 924   0   0   0   0   0   0   0 -      -      -      -      -
scenery          41 1000   0  16  16      100   0 8   0       2 917   0   0   0   0   0   0   0 -      -      -      -      -
scenery          42 1000   0  16  16      100   0 8   0       2 921   0   0   0   0   0   0   0 -      -      -      -      -
scenery          43 1000   0  16  16      100   0 8   0       2 914   0   0   0   0   0   0   0 -      -      -      -      -
scenery          44 1000   0  16  16      100   0 8   0       2 926   0   0   0   0   0   0   0 -      -      -      -      -
scenery          45 1000   0  16  16      100   0 8   0       2 930   0   0   0   0   0   0   0 -      -      -      -      -
scenery          46 1000   0  16  16      100   0 8   0       2 934   0   0   0   0   0   0   0 -      -      -      -      -
scenery          55 1000   0  16  16      100   0 8   0       2 938   0   0   0   0   0   0   0 -      -      -      -      -
scenery          56 1000   0  16  16      100   0 8   0       2 942   0   0   0   0   0   0   0 -      -      -      -      -
scenery          57 1000   0  16  16      100   0 8   0       2 946   0   0   0   0   0   0   0 -      -      -      -      -
scenery          47 1000   0  16  16      100   0 8   0       2 906   0   0   0   0   0   0   0 -      -      -      -      -
scenery          48 1000   0  16  16      100   0 8   0       2 916   0   0   0   0   0   0   0 -      -      -      -      -
scenery          34 1000   0  20  16      100   0 8   0       0 911   0   0   0   0   0   0   0 -      -      -      -      -
scenery          35 1000   0  16  16      100   0 8   0       2 912   0   0   0   0   0   0   0 -      -      -      -      -
scenery          49 1000   0  16  68      100   0 8   0     302 888   0   0   0   0   0   0   0 -      -      -      -      -
scenery          50 1000   0  16  84      100   0 8   0     302 902   0   0   0   0   0   0   0 -      -      -      -      -
scenery          51 1000   0  16  84      100   0 8   0     302 903   0   0   0   0   0   0   0 -      -      -      -      -
scenery          52 1000   0  16  68      100   0 8   0     302 904   0   0   0   0   0   0   0 -      -      -      -      -
scenery          53 1000   0  16  52      100   0 8   0     302 905   0   0   0   0   0   0   0 -      -      -      -      -
scenery          59 1000   0  20  84      100   0 8   0     300 902   0   0   0   0   0   0   0 -      -      -      -      -
scenery          60 1000   0  20  68      100   0 8   0     300 904   0   0   0   0   0   0   0 -      -      -      -      -
scenery          61 1000   0  20  52      100   0 8   0     300 903   0   0   0   0   0   0   0 -      -      -      -      -
scenery          62 1000   0  20  52      100   0 8   0     300 905   0   0   0   0   0   0   0 -      -      -      -      -
scenery          63 1000   0  20  68      100   0 8   0     300 888   0   0   0   0   0   0   0 -      -      -      -      -
scenery          22 1000   0  20  16      100   0 8   0       0 515   0   0   0   0   0   0   0 -      -      -      -      -
scenery          15 1000   0  20  16      100   0 8   0       0 164   0   0   0   0   0   0   0 -      -      -      -      -
scenery          18 1000   0  20  16      100   0 8   0       0 193   0   0   0   0   0   0   0 -      -      -      -      -
scenery          21 1000   0  20  16      100   0 8   0       0 495   0   0   0   0   0   0   0 -      -      -      -      -
scenery          23 1000   0  20  16      100   0 8   0       0 600   0   0   0   0   0   0   0 -      -      -      -      -
scenery          20 1000   0  20  16      100   0 8   0       0 461   0   0   0   0   0   0   0 -      -      -      -      -
scenery          19 1000   0  20  16      100   0 8   0       0 226   0   0   0   0   0   0   0 -      -      -      -      -
scenery          10 1000   0  20  16      100   0 8   0       0 173   0   0   0   0   0   0   0 -      -      -      -      -
scenery          12 1000   0  20  16      100   0 8   0       0 173   0   0   0   0   0   0   0 -      -      -      -      -
scenery          28 1000   0  16  16      100   0 8   0       2 894   0   0   0   0   0   0   0 -      -      -      -      -
scenery          24 1000   0  20  16      100   0 8   0       0 895   0   0   0   0   0   0   0 -      -      -      -      -
scenery          27 1000   0  16  16      100   0 8   0       2 896   0   0   0   0   0   0   0 -      -      -      -      -
scenery          29 1000   0  16  16      100   0 8   0       2 897   0   0   0   0   0   0   0 -      -      -      -      -
scenery          25 1000   0  16  16      100   0 8   0       2 899   0   0   0   0   0   0   0 -      -      -      -      -
scenery          26 1000   0  16  16      100   0 8   0       2 900   0   0   0   0   0   0   0 -      -      -      -      -
scenery          54 1000   0  32  16      100   0 8   0       2 915   0   0   0   0   0   0   0 -      -      -      -      -
scenery          70 1000   0  16  16      100   0 8   0       2 813   0   0   0   0   0   0   0 -      -      -      -      -
scenery          73 1000   0  16  88      100   0 8   0     302 950   0   0   0   0   0   0   0 -      -      -      -      -
scenery          74 1000   0  16  88      100   0 8   0     302 951   0   0   0   0   0   0   0 -      -      -      -      -
scenery          75 1000   0  16  64      100   0 8   0     302 952   0   0   0   0   0   0   0 -      -      -      -      -
scenery          76 1000   0  16  64      100   0 8   0     302 953   0   0   0   0   0   0   0 -      -      -      -      -
scenery          77 1000   0  16  64      100   0 8   0     302 954   0   0   0   0   0   0   0 -      -      -      -      -
scenery          78 1000   0  16  64      100   0 8   0     302 955   0   0   0   0   0   0   0 -      -      -      -      -
scenery          79 1000   0  20  16      100   0 8   0      10 956   0   0   0   0   0   0   0 -      -      -      -      -
scenery          80 1000   0  20  16      100   0 8   0      10 957   0   0   0   0   0   0   0 -      -      -      -      -
scenery          81 1000   0  20  16      100   0 8   0      10 958   0   0   0   0   0   0   0 -      -      -      -      -
"""
"""A row per mobjtype_t. Columns:

name, editor number, health, speed (`u` for map units), radius, height, mass, damage, reaction time,
pain chance, flags in hexadecimal; the spawn, see, pain, melee, missile, death, gib and raise
states; the sight, death, idle, attack and pain sounds.
"""

SPRITES = """\
TROO SHTG PUNG PISG PISF SHTF SHT2 CHGG CHGF MISG MISF SAWG PLSG PLSF BFGG BFGF BLUD PUFF BAL1 BAL2
PLSS PLSE MISL BFS1 BFE1 BFE2 TFOG IFOG PLAY POSS SPOS VILE FIRE FATB FBXP SKEL MANF FATT CPOS SARG
HEAD BAL7 BOSS BOS2 SKUL SPID BSPI APLS APBX CYBR PAIN SSWV KEEN BBRN BOSF ARM1 ARM2 BAR1 BEXP FCAN
BON1 BON2 BKEY RKEY YKEY BSKU RSKU YSKU STIM MEDI SOUL PINV PSTR PINS MEGA SUIT PMAP PVIS CLIP AMMO
ROCK BROK CELL CELP SHEL SBOX BPAK BFUG MGUN CSAW LAUN PLAS SHOT SGN2 COLU SMT2 GOR1 POL2 POL5 POL4
POL3 POL1 POL6 GOR2 GOR3 GOR4 GOR5 SMIT COL1 COL2 COL3 COL4 CAND CBRA COL6 TRE1 TRE2 ELEC CEYE FSKU
COL5 TBLU TGRN TRED SMBT SMGT SMRT HDB1 HDB2 HDB3 HDB4 HDB5 HDB6 POB1 POB2 BRS1 TLMP TLP2
"""
"""In the order of spritenum_t, by which patches name them."""

SOUNDS = """\
- pistol shotgn sgcock dshtgn dbopn dbcls dbload plasma bfg sawup sawidl sawful sawhit rlaunc rxplod
firsht firxpl pstart pstop doropn dorcls stnmov swtchn swtchx plpain dmpain popain vipain mnpain
pepain slop itemup wpnup oof telept posit1 posit2 posit3 bgsit1 bgsit2 sgtsit cacsit brssit cybsit
spisit bspsit kntsit vilsit mansit pesit sklatk sgtatk skepch vilatk claw skeswg pldeth pdiehi
podth1 podth2 podth3 bgdth1 bgdth2 sgtdth cacdth skldth brsdth cybdth spidth bspdth vildth kntdth
pedth skedth posact bgact dmact bspact bspwlk vilact noway barexp punch hoof metal chgun tink bdopn
bdcls itmbk flame flamst getpow bospit boscub bossit bospn bosdth manatk mandth sssit ssdth keenpn
keendt skeact skesit skeatk radio
"""
"""In the order of sfxenum_t. The dash is no sound."""
