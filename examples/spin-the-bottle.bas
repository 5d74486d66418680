  10 REM Spin the Bottle, for two to twenty players
  20 RANDOMIZE : POKE 23658,8
  30 BORDER 0: PAPER 0: INK 7: CLS
  40 DIM b$(32): LET f$="": LET aim=1
  50 GO SUB 1000: GO SUB 2000: GO SUB 3000: GO SUB 4000
 100 PRINT AT 19,0;b$( TO 21);AT 20,0;b$;b$
 110 LET m$="SPACE spins    Q ends the party": GO SUB 8000
 120 GO SUB 8100: IF k$="Q" THEN GO TO 300
 130 IF k$<>" " THEN GO TO 120
 140 INPUT "": GO SUB 5000: GO SUB 6000
 150 LET m$="D done it!     O no way, I'm out": GO SUB 8000
 160 GO SUB 8100: IF k$<>"D" AND k$<>"O" THEN GO TO 160
 170 IF k$="D" THEN LET d(who)=d(who)+1: BEEP .1,12: BEEP .2,19
 180 IF k$="O" THEN GO SUB 7000
 190 LET p=who: LET lit=0: GO SUB 4200
 200 IF left>1 THEN GO TO 100
 300 GO SUB 7500
 310 STOP
1000 REM title
1010 PRINT AT 2,8; INK 6; BRIGHT 1;"SPIN THE BOTTLE"
1020 PRINT AT 5,4; INK 4;"\::\::\::\::\::\::\::\::\::\::\::\::\::\::\:.";AT 6,4;"\::\::\::"; PAPER 7; INK 2;"  FIZZY  "; PAPER 0; INK 4;"\::\::\::\::\::\::\::\::\::\::"; INK 6;"\::"
1030 PRINT AT 7,4; INK 4;"\::\::\::"; PAPER 7; INK 2;"   POP   "; PAPER 0; INK 4;"\::\::\::\::\::\::\::\::\::\::"; INK 6;"\::";AT 8,4; INK 4;"\::\::\::\::\::\::\::\::\::\::\::\::\::\::\:'"
1040 PRINT AT 12,1;"If it points at you, pay the";AT 13,1;"forfeit or leave the circle.";AT 15,1;"The last one left wins."
1050 RETURN
2000 REM blow the bottle
2010 REM Its outline in twenty directions. Each quarter turn is a swap.
2020 DIM x(20,9): DIM y(20,9): DIM u(20): DIM v(20)
2030 FOR a=1 TO 5: PRINT AT 18,1; INK 5;"Fetching a bottle";"....."( TO a)
2040 LET s=SIN ((a-1)*PI/10): LET c=COS ((a-1)*PI/10)
2050 LET u(a)=s: LET v(a)=c: LET u(a+5)=c: LET v(a+5)=-s
2060 LET u(a+10)=-s: LET v(a+10)=-c: LET u(a+15)=-c: LET v(a+15)=s
2070 RESTORE 2170: LET lastx=0: LET lasty=0
2080 FOR i=1 TO 9
2090 READ along,across
2100 LET x=INT (along*s+across*c+.5)-lastx: LET lastx=lastx+x
2110 LET y=INT (along*c-across*s+.5)-lasty: LET lasty=lasty+y
2120 LET x(a,i)=x: LET y(a,i)=y: LET x(a+5,i)=y: LET y(a+5,i)=-x
2130 LET x(a+10,i)=-x: LET y(a+10,i)=-y: LET x(a+15,i)=-y: LET y(a+15,i)=x
2140 NEXT i
2150 NEXT a
2160 RETURN
2170 DATA -36,-11,-36,11,6,11,20,4,42,4,42,-4,20,-4,6,-11,-36,-11
3000 REM invite the players
3010 DIM n$(20,7): DIM l(20): DIM d(20): DIM o(20): DIM s(20): LET n=0: LET r$=""
3020 PRINT AT 18,1; INK 5;"Type each name, then just ENTER"
3030 INPUT "Player ";(n+1);"? "; LINE a$
3040 IF a$="" AND n>1 THEN GO TO 3100
3050 IF a$="" THEN PRINT AT 20,1; INK 6;"It takes at least two.": GO TO 3030
3060 LET n=n+1: LET n$(n)=a$: LET r$=r$+CHR$ n
3070 LET l(n)=LEN a$: IF l(n)>7 THEN LET l(n)=7
3080 PRINT AT 20,0;b$;AT 20,1; INK 6;"Welcome, ";n$(n, TO l(n));"!"
3090 IF n<20 THEN GO TO 3030
3100 LET left=n
3110 RETURN
4000 REM seat the players
4010 CLS : CIRCLE INK 5;80,100,54
4020 LET lit=0
4030 FOR p=1 TO n: LET s(p)=1+INT ((p-1)*20/n): GO SUB 4200: NEXT p
4040 GO SUB 5400
4050 RETURN
4200 REM show a player
4210 LET e$=(" " AND p<10)+STR$ p: LET hue=2+p-5*INT (p/5)
4220 IF o(p) THEN LET hue=0
4230 PRINT AT 9-8.6*v(s(p)),9+8.9*u(s(p)); PAPER hue; INK 9; FLASH lit;e$ AND hue;"  " AND NOT hue
4240 PRINT AT p-1,22; PAPER hue; INK 9;e$; PAPER 0;" "; INK 7-5*o(p); INVERSE lit;n$(p)
4250 RETURN
5000 REM spin
5010 REM Everyone left has the same chance, and the spin is counted out to reach them.
5020 LET who=CODE r$(1+INT (RND*left))
5030 LET steps=s(who)-aim+40
5040 INVERSE 1: GO SUB 5400: INVERSE 0
5050 FOR t=steps TO 4 STEP -1
5060 LET aim=aim+1: IF aim>20 THEN LET aim=1
5070 LET x=40*u(aim): LET y=40*v(aim)
5080 PLOT INK 4;80,100: DRAW INK 4;x,y: BEEP .004,t/2
5090 PLOT INK 4; INVERSE 1;80,100: DRAW INK 4; INVERSE 1;x,y
5100 NEXT t
5110 FOR t=1 TO 3
5120 LET aim=aim+1: IF aim>20 THEN LET aim=1
5130 GO SUB 5400: BEEP .01,-t
5140 IF t<3 THEN PAUSE 8*t: INVERSE 1: GO SUB 5400: INVERSE 0
5150 NEXT t
5160 LET p=who: LET lit=1: GO SUB 4200: BEEP .2,24
5170 RETURN
5400 REM draw the bottle
5410 INK 4: PLOT 80+x(aim,1),100+y(aim,1)
5420 FOR i=2 TO 9: DRAW x(aim,i),y(aim,i): NEXT i
5430 INK 7
5440 RETURN
6000 REM set a forfeit
6010 REM None comes up again until all have been used.
6020 IF f$="" THEN LET f$="ABCDEFGHIJKLMNOPQRST"
6030 LET i=1+INT (RND*LEN f$): RESTORE 9000+10*(CODE f$(i)-64): READ a$,c$
6040 LET f$=f$( TO i-1)+f$(i+1 TO )
6050 IF c$(LEN c$)<>"*" THEN GO TO 6080
6060 LET p=CODE r$(1+INT (RND*(left-1))): IF p=who THEN LET p=CODE r$(left)
6070 LET c$=c$( TO LEN c$-1)+n$(p, TO l(p))+"."
6080 PRINT AT 19,0; INK 6; BRIGHT 1;n$(who, TO l(who));":";AT 20,0; INK 7;a$;AT 21,0;c$
6090 RETURN
7000 REM drop out
7010 FOR i=1 TO left
7020 IF CODE r$(i)=who THEN LET a$=r$( TO i-1)+r$(i+1 TO )
7030 NEXT i
7040 LET r$=a$: LET left=left-1: LET o(who)=1
7050 FOR i=7 TO -5 STEP -4: BEEP .12,i: NEXT i
7060 RETURN
7500 REM end the party
7510 CLS : LET a$="Thanks for playing!"
7520 IF left=1 THEN LET a$=n$(CODE r$, TO l(CODE r$))+" wins!"
7530 PRINT TAB 16-LEN a$/2; INK 6; BRIGHT 1;a$
7540 FOR p=1 TO n
7550 PRINT AT p+1,3; INK 7-2*o(p);n$(p);"  ";d(p);" forfeit";"s" AND d(p)<>1;TAB 26;"out" AND o(p)
7560 NEXT p
7570 BEEP .1,12: BEEP .1,16: BEEP .1,19: BEEP .3,24
7580 RETURN
8000 REM offer keys
8010 INPUT "": PRINT #1;AT 1,0; INK 5;m$;
8020 RETURN
8100 REM read a key
8110 IF INKEY$<>"" THEN GO TO 8110
8120 LET k$=INKEY$: IF k$="" THEN GO TO 8120
8130 RETURN
9010 DATA "Sing a nursery rhyme","as if it were grand opera."
9020 DATA "Say the alphabet backwards","from M."
9030 DATA "Pay three honest compliments","to *"
9040 DATA "Walk once round the room","like a penguin."
9050 DATA "Hum a tune until someone","names it."
9060 DATA "Win a staring contest","against *"
9070 DATA "Talk about spoons for thirty","seconds without stopping."
9080 DATA "Make the noise of a cassette","loading a game."
9090 DATA "Shut your eyes and draw a","portrait of *"
9100 DATA "Speak only in questions","until the next spin ends."
9110 DATA "Mime a film title","for *"
9120 DATA "Name seven vegetables","in ten seconds."
9130 DATA "Tell the worst joke","that you know."
9140 DATA "Invent a secret handshake","with *"
9150 DATA "Give tomorrow's weather forecast","as a pirate."
9160 DATA "Balance a book on your head","and take a bow."
9170 DATA "Make up a two-line poem","about *"
9180 DATA "Dance like a robot whose","batteries are running out."
9190 DATA "Without saying a word, get a","laugh out of *"
9200 DATA "Sell us the nearest object","as if it were priceless."
