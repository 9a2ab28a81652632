---
HeapProfileRecords:
  - GUID:            0x267ddf78c6af9d09
    AllocSites:
      - Callstack:
          - { Function: 0x267ddf78c6af9d09, LineOffset: 2, Column: 12, IsInlineFrame: true }
          - { Function: 0x903292bf306df75e, LineOffset: 2, Column: 12, IsInlineFrame: false }
          - { Function: 0xdb956436e78dd5fa, LineOffset: 3, Column: 9, IsInlineFrame: false }
        MemInfoBlock:
          AllocCount:      2
          TotalSize:       48
          TotalLifetime:   0
          TotalLifetimeAccessDensity: 24000
      - Callstack:
          - { Function: 0x267ddf78c6af9d09, LineOffset: 2, Column: 12, IsInlineFrame: true }
          - { Function: 0x903292bf306df75e, LineOffset: 2, Column: 12, IsInlineFrame: false }
          - { Function: 0xb5ab158ac757a6f7, LineOffset: 5, Column: 9, IsInlineFrame: false }
          - { Function: 0xb5ab158ac757a6f7, LineOffset: 3, Column: 9, IsInlineFrame: false }
          - { Function: 0xb5ab158ac757a6f7, LineOffset: 3, Column: 9, IsInlineFrame: false }
          - { Function: 0xdb956436e78dd5fa, LineOffset: 5, Column: 5, IsInlineFrame: false }
        MemInfoBlock:
          AllocCount:      1
          TotalSize:       24
          TotalLifetime:   0
          TotalLifetimeAccessDensity: 12000
    CallSites:       []
  - GUID:            0xdb956436e78dd5fa
    AllocSites:
      - Callstack:
          - { Function: 0xdb956436e78dd5fa, LineOffset: 6, Column: 12, IsInlineFrame: false }
        MemInfoBlock:
          AllocCount:      1
          TotalSize:       8
          TotalLifetime:   0
          TotalLifetimeAccessDensity: 12000
    CallSites:
      - - { Function: 0xdb956436e78dd5fa, LineOffset: 3, Column: 9, IsInlineFrame: false }
      - - { Function: 0xdb956436e78dd5fa, LineOffset: 5, Column: 5, IsInlineFrame: false }
  - GUID:            0x903292bf306df75e
    AllocSites:
      - Callstack:
          - { Function: 0x267ddf78c6af9d09, LineOffset: 2, Column: 12, IsInlineFrame: true }
          - { Function: 0x903292bf306df75e, LineOffset: 2, Column: 12, IsInlineFrame: false }
          - { Function: 0xdb956436e78dd5fa, LineOffset: 3, Column: 9, IsInlineFrame: false }
        MemInfoBlock:
          AllocCount:      2
          TotalSize:       48
          TotalLifetime:   0
          TotalLifetimeAccessDensity: 24000
      - Callstack:
          - { Function: 0x267ddf78c6af9d09, LineOffset: 2, Column: 12, IsInlineFrame: true }
          - { Function: 0x903292bf306df75e, LineOffset: 2, Column: 12, IsInlineFrame: false }
          - { Function: 0xb5ab158ac757a6f7, LineOffset: 5, Column: 9, IsInlineFrame: false }
          - { Function: 0xb5ab158ac757a6f7, LineOffset: 3, Column: 9, IsInlineFrame: false }
          - { Function: 0xb5ab158ac757a6f7, LineOffset: 3, Column: 9, IsInlineFrame: false }
          - { Function: 0xdb956436e78dd5fa, LineOffset: 5, Column: 5, IsInlineFrame: false }
        MemInfoBlock:
          AllocCount:      1
          TotalSize:       24
          TotalLifetime:   0
          TotalLifetimeAccessDensity: 12000
    CallSites:
      - - { Function: 0x267ddf78c6af9d09, LineOffset: 2, Column: 12, IsInlineFrame: true }
        - { Function: 0x903292bf306df75e, LineOffset: 2, Column: 12, IsInlineFrame: false }
  - GUID:            0xb5ab158ac757a6f7
    AllocSites:      []
    CallSites:
      - - { Function: 0xb5ab158ac757a6f7, LineOffset: 5, Column: 9, IsInlineFrame: false }
      - - { Function: 0xb5ab158ac757a6f7, LineOffset: 3, Column: 9, IsInlineFrame: false }
...
