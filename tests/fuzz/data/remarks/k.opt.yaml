--- !Passed
Pass:            loop-vectorize
Name:            Vectorized
DebugLoc:        { File: k.c, Line: 3, Column: 5 }
Function:        f
Args:
  - String:          'vectorized loop (vectorization width: '
  - VectorizationFactor: '2'
  - String:          ', interleaved count: '
  - InterleaveCount: '2'
  - String:          ')'
...
--- !AnalysisFPCommute
Pass:            loop-vectorize
Name:            CantReorderFPOps
DebugLoc:        { File: k.c, Line: 6, Column: 11 }
Function:        f
Args:
  - String:          'loop not vectorized: cannot prove it is safe to reorder floating-point operations'
...
--- !Missed
Pass:            loop-vectorize
Name:            MissedDetails
DebugLoc:        { File: k.c, Line: 5, Column: 5 }
Function:        f
Args:
  - String:          loop not vectorized
...
--- !Analysis
Pass:            loop-vectorize
Name:            CantVectorizeLibcall
DebugLoc:        { File: k.c, Line: 8, Column: 16 }
Function:        f
Args:
  - String:          'loop not vectorized: '
  - String:          call instruction cannot be vectorized
...
--- !Analysis
Pass:            loop-vectorize
Name:            CantVectorizeInstruction
DebugLoc:        { File: k.c, Line: 7, Column: 5 }
Function:        f
Args:
  - String:          'loop not vectorized: '
  - String:          instruction cannot be vectorized
...
--- !Missed
Pass:            loop-vectorize
Name:            MissedDetails
DebugLoc:        { File: k.c, Line: 7, Column: 5 }
Function:        f
Args:
  - String:          loop not vectorized
...
