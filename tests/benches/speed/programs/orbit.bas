10 INPUT r: FOR z=1 TO r
20 DIM x(3): DIM y(3): DIM u(3): DIM v(3)
30 FOR i=1 TO 3: LET x(i)=20.5*i: LET v(i)=1.9/i: NEXT i
40 FOR t=0 TO 10 STEP .25: FOR i=1 TO 3
50 LET d=x(i)*x(i)+y(i)*y(i): LET g=70/(d*SQR d)
60 LET u(i)=u(i)-g*x(i): LET v(i)=v(i)-g*y(i)
70 LET x(i)=x(i)+u(i)*.9: LET y(i)=y(i)+v(i)*.9
80 NEXT i: NEXT t
90 NEXT z: PRINT x(1),y(3)
