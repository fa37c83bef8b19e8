#include "go_asm.h"
#include "textflag.h"

// WEIGH adds one case's eight units at DI, times the weights in Y8, to a sum.
#define WEIGH(offset, sum) \
	VMULPS offset(DI), Y8, Y9; \
	VADDPS Y9, sum, sum

// SCALE adds eight weights of the row at AX, times the input in Y4, to a sum.
#define SCALE(offset, sum) \
	VMULPS offset(AX), Y4, Y5; \
	VADDPS Y5, sum, sum

// TERM takes the series in Y3 one term further, at the fraction in Y1.
#define TERM(constant) \
	VMULPS Y1, Y3, Y3; \
	VADDPS constant, Y3, Y3

// func groupAVX2(p *Perceptron, inputs, hidden, chances []float32, stride int) bool
// plainGroup says what it computes. hidden holds eight units of each case in
// turn, then the next eight.
TEXT ·groupAVX2(SB), NOSPLIT, $0-89
	MOVQ   p+0(FP), R8
	MOVQ   Perceptron_Width(R8), R9
	SHLQ   $2, R9                   // bytes in a row
	VXORPS Y7, Y7, Y7
	XORQ   R10, R10                 // bytes into a row

	// Rows are fetched two groups ahead, R13 bytes of inputs on, if there are that many.
	MOVQ    (Perceptron_Slots+8)(R8), R13
	IMULQ   $(2*const_Group), R13
	LEAQ    (R13)(R13*1), AX
	CMPQ    AX, inputs_len+16(FP)
	CMOVQGT R10, R13
	SHLQ    $2, R13

stripe:
	MOVQ inputs_base+8(FP), SI
	MOVQ hidden_base+32(FP), DI
	LEAQ (DI)(R10*8), DI
	MOVQ Perceptron_Rows(R8), R11
	ADDQ R10, R11
	MOVQ $const_Group, R12

case:
	VMOVUPS (R11), Y0
	VMOVUPS 32(R11), Y1
	VMOVUPS 64(R11), Y2
	VMOVUPS 96(R11), Y3
	MOVQ    Perceptron_Slots(R8), BX
	MOVQ    (Perceptron_Slots+8)(R8), CX

slot:
	MOVQ        Slot_Levels(BX), DX
	TESTQ       DX, DX
	JZ          number
	VCVTTSS2SIQ (SI), AX
	CMPQ        AX, DX
	JAE         beyond
	VCVTTSS2SIQ (SI)(R13*1), DX
	ADDQ        Slot_First(BX), DX
	IMULQ       R9, DX
	PREFETCHT0  (R11)(DX*1)
	PREFETCHT0  64(R11)(DX*1)
	ADDQ        Slot_First(BX), AX
	IMULQ       R9, AX
	ADDQ        R11, AX
	VADDPS      (AX), Y0, Y0
	VADDPS      32(AX), Y1, Y1
	VADDPS      64(AX), Y2, Y2
	VADDPS      96(AX), Y3, Y3

added:
	ADDQ    $4, SI
	ADDQ    $Slot__size, BX
	DECQ    CX
	JNZ     slot
	VMAXPS  Y7, Y0, Y0
	VMAXPS  Y7, Y1, Y1
	VMAXPS  Y7, Y2, Y2
	VMAXPS  Y7, Y3, Y3
	VMOVUPS Y0, (DI)
	VMOVUPS Y1, 256(DI)
	VMOVUPS Y2, 512(DI)
	VMOVUPS Y3, 768(DI)
	ADDQ    $32, DI
	DECQ    R12
	JNZ     case
	ADDQ    $(4*const_Stripe), R10
	CMPQ    R10, R9
	JB      stripe

	// Each label's logits, with a case in each lane. Y15 keeps the greatest.
	MOVQ     Perceptron_Out(R8), SI
	MOVQ     Perceptron_Bias(R8), BX
	MOVQ     (Perceptron_Bias+8)(R8), R12
	MOVQ     chances_base+56(FP), R11
	MOVQ     stride+80(FP), R10
	SHLQ     $2, R10
	VPCMPEQD Y15, Y15, Y15
	VPSLLD   $23, Y15, Y15                // minus infinity
	MOVQ     R11, DX
	MOVQ     R12, CX

label:
	MOVQ   hidden_base+32(FP), DI
	LEAQ   (SI)(R9*1), AX
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2
	VXORPS Y3, Y3, Y3
	VXORPS Y4, Y4, Y4
	VXORPS Y5, Y5, Y5
	VXORPS Y6, Y6, Y6
	VXORPS Y7, Y7, Y7

units:
	VMOVUPS (SI), Y8
	WEIGH(0, Y0)
	WEIGH(32, Y1)
	WEIGH(64, Y2)
	WEIGH(96, Y3)
	WEIGH(128, Y4)
	WEIGH(160, Y5)
	WEIGH(192, Y6)
	WEIGH(224, Y7)
	ADDQ    $256, DI
	ADDQ    $32, SI
	CMPQ    SI, AX
	JB      units

	VHADDPS      Y1, Y0, Y0
	VHADDPS      Y3, Y2, Y2
	VHADDPS      Y5, Y4, Y4
	VHADDPS      Y7, Y6, Y6
	VHADDPS      Y2, Y0, Y0
	VHADDPS      Y6, Y4, Y4
	VPERM2F128   $0x20, Y4, Y0, Y1
	VPERM2F128   $0x31, Y4, Y0, Y2
	VADDPS       Y2, Y1, Y0
	VBROADCASTSS (BX), Y1
	VADDPS       Y1, Y0, Y0
	VMAXPS       Y0, Y15, Y15
	VMOVUPS      Y0, (DX)
	ADDQ         $4, BX
	ADDQ         R10, DX
	DECQ         CX
	JNZ          label

	// Their exponentials. Y0 keeps the total.
	VBROADCASTSS ·expConstants+0(SB), Y5
	VBROADCASTSS ·expConstants+4(SB), Y6
	VBROADCASTSS ·expConstants+8(SB), Y7
	VBROADCASTSS ·expConstants+12(SB), Y8
	VBROADCASTSS ·expConstants+16(SB), Y9
	VBROADCASTSS ·expConstants+20(SB), Y10
	VBROADCASTSS ·expConstants+24(SB), Y11
	VBROADCASTSS ·expConstants+28(SB), Y12
	VBROADCASTSS ·expConstants+32(SB), Y13
	VXORPS       Y0, Y0, Y0
	MOVQ         R11, DX
	MOVQ         R12, CX

raise:
	VMOVUPS (DX), Y1
	VSUBPS  Y15, Y1, Y1
	VMAXPS  Y5, Y1, Y1
	VMULPS  Y6, Y1, Y1
	VADDPS  Y7, Y1, Y2
	VSUBPS  Y7, Y2, Y3
	VSUBPS  Y3, Y1, Y1
	VMOVAPS Y8, Y3
	TERM(Y9)
	TERM(Y10)
	TERM(Y11)
	TERM(Y12)
	TERM(Y13)
	VPSLLD  $23, Y2, Y2
	VPADDD  Y2, Y3, Y3
	VADDPS  Y3, Y0, Y0
	VMOVUPS Y3, (DX)
	ADDQ    R10, DX
	DECQ    CX
	JNZ     raise

divide:
	VMOVUPS (R11), Y1
	VDIVPS  Y0, Y1, Y1
	VMOVUPS Y1, (R11)
	ADDQ    R10, R11
	DECQ    R12
	JNZ     divide
	VZEROUPPER
	MOVB    $1, ret+88(FP)
	RET

number:
	MOVQ         Slot_First(BX), AX
	IMULQ        R9, AX
	ADDQ         R11, AX
	VBROADCASTSS (SI), Y4
	SCALE(0, Y0)
	SCALE(32, Y1)
	SCALE(64, Y2)
	SCALE(96, Y3)
	JMP          added

beyond:
	VZEROUPPER
	MOVB $0, ret+88(FP)
	RET
