10 INPUT "Name? ";n$
20 PRINT "Hello, ";n$
