---
HeapProfileRecords:
  - GUID: parse
    AllocSites:
      - Callstack:
          - { Function: reserve, LineOffset: 1, Column: 12, IsInlineFrame: true }
          - { Function: parse, LineOffset: 7, Column: 5, IsInlineFrame: false }
          - { Function: main, LineOffset: 4, Column: 3, IsInlineFrame: false }
        MemInfoBlock: { AllocCount: 3, TotalSize: 4096, TotalLifetime: 900000, MaxSize: 2048 }
      - Callstack:
          - { Function: parse, LineOffset: 9, Column: 2, IsInlineFrame: false }
          - { Function: main, LineOffset: 4, Column: 3, IsInlineFrame: false }
        MemInfoBlock: { AllocCount: 1, TotalSize: 64, TotalLifetimeAccessDensity: 7777 }
  - GUID: main
    CallSites:
      - Frames:
          - { Function: main, LineOffset: 4, Column: 3, IsInlineFrame: false }
        CalleeGuids: [ parse, 0x1234 ]
DataAccessProfiles:
  SampledRecords:
    - Symbol: table.llvm.123
      AccessCount: 9000
      Locations:
        - { FileName: src/table.c, Line: 12 }
        - { FileName: "größe.h", Line: 3 }
    - Symbol: counter.__uniq.77
      AccessCount: 41
    - Hash: 99
      AccessCount: 7
      Locations:
        - { FileName: src/table.c, Line: 80 }
  KnownColdSymbols: [ banner, usage.llvm.5 ]
  KnownColdStrHashes: [ 111, 222 ]
...
