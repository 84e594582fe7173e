(** The determinant, defined by Laplace's expansion, and two facts about it: how a rank-one
    update changes it, and how the trace bounds it. Both follow by Gaussian elimination. *)

From Coq Require Import List.
From BanditCheck Require Export Vectors.
Import ListNotations.

(** The alternating sum, over the columns c, of [row c] times the minor without c. *)
Fixpoint expand (row : vector) (minor : list nat -> R) (columns : list nat) : R :=
  match columns with
  | [] => 0
  | c :: rest => row c * minor rest - expand row (fun l => minor (c :: l)) rest
  end.

Fixpoint laplace (M : matrix) (rows : list nat) : list nat -> R :=
  match rows with
  | [] => fun columns => match columns with [] => 1 | _ => 0 end
  | r :: rest => expand (M r) (laplace M rest)
  end.

Fixpoint indices (d : nat) : list nat :=
  match d with O => [] | S n => n :: indices n end.

Definition det (d : nat) (M : matrix) : R := laplace M (indices d) (indices d).

Lemma det_2 M : det 2 M = M 0%nat 0%nat * M 1%nat 1%nat - M 0%nat 1%nat * M 1%nat 0%nat.
Proof. unfold det. simpl. ring. Qed.

Lemma expand_zero r k l : (forall l, k l = 0) -> expand r k l = 0.
Proof. revert k. induction l; intros k H; simpl; [easy|]. rewrite H, IHl; auto. ring. Qed.

Lemma expand_minor_linear r a k k' l :
  expand r (fun l => a * k l - k' l) l = a * expand r k l - expand r k' l.
Proof. revert k k'. induction l; intros; simpl; [|rewrite IHl]; ring. Qed.

Lemma expand_row_linear s a r k l :
  expand (fun j => s j - a * r j) k l = expand s k l - a * expand r k l.
Proof. revert k. induction l; intros; simpl; [|rewrite IHl]; ring. Qed.

Lemma expand_swap r s k l : expand r (expand s k) l = - expand s (expand r k) l.
Proof.
  revert k. induction l as [|c l IH]; intros k; simpl; [ring|].
  rewrite !expand_minor_linear, (IH (fun l => k (c :: l))). ring.
Qed.

(** Subtracting multiples of the top row from the rows below it changes nothing. *)
Lemma laplace_reduce M r factor rows :
  expand r (laplace (fun i j => M i j - factor i * r j) rows) = expand r (laplace M rows).
Proof.
  induction rows as [|s rows IH]; [easy|]. extensionality l. simpl.
  rewrite expand_swap, IH, expand_row_linear, (expand_swap r (M s)).
  pose proof (expand_swap r r (laplace M rows) l) as E.
  replace (expand r (expand r _) l) with 0 by lra. ring.
Qed.

Lemma laplace_zero_column M c rows l : (forall i, M i c = 0) -> laplace M rows (c :: l) = 0.
Proof.
  intros H. revert l. induction rows; intros l; simpl; [easy|].
  rewrite H, expand_zero by easy. ring.
Qed.

(** One step of elimination, with the pivot at (n, n). *)
Definition eliminate (n : nat) (M : matrix) : matrix := fun i j => M i j - M i n / M n n * M n j.

Lemma det_eliminate n M : M n n <> 0 -> det (S n) M = M n n * det n (eliminate n M).
Proof.
  intros H. unfold det. cbn [indices laplace].
  rewrite <- (laplace_reduce M (M n) (fun i => M i n / M n n)). fold (eliminate n M).
  cbn [expand]. rewrite expand_zero; [ring|].
  intros l. apply laplace_zero_column. intros i. unfold eliminate. now field.
Qed.

Fixpoint positive_pivots (d : nat) (M : matrix) : Prop :=
  match d with O => True | S n => 0 < M n n /\ positive_pivots n (eliminate n M) end.

Lemma symmetric_eliminate n M : symmetric M -> symmetric (eliminate n M).
Proof. intros H i j. unfold eliminate. rewrite (H i j), (H i n), (H n j). lra. Qed.

Lemma det_positive d M : positive_pivots d M -> 0 < det d M.
Proof.
  revert M. induction d; intros M H; [apply Rlt_0_1|]. destruct H as [P H].
  rewrite det_eliminate by lra. apply Rmult_lt_0_compat; auto.
Qed.

Lemma det_scalar d lambda M :
  0 < lambda -> (forall i j, (i < d)%nat -> (j < d)%nat -> M i j = lambda * identity i j) ->
  positive_pivots d M /\ det d M = lambda ^ d.
Proof.
  intros L. revert M. induction d as [|n IH]; intros M H; [easy|].
  assert (P : M n n = lambda) by (rewrite H, identity_diag by lia; ring).
  destruct (IH (eliminate n M)) as [Q E].
  { intros i j Hi Hj. unfold eliminate. rewrite !H, (identity_off n j) by lia. ring. }
  split; [split; [lra|easy]|]. rewrite det_eliminate, E, P by lra. easy.
Qed.

(** The matrix determinant lemma, with [z] standing for the inverse of M times [x]. *)
Lemma det_update d M c x z :
  symmetric M -> positive_pivots d M -> 0 <= c ->
  (forall i, (i < d)%nat -> times d M z i = x i) ->
  positive_pivots d (rank_one_update M c x) /\
  det d (rank_one_update M c x) = det d M * (1 + c * dot d x z).
Proof.
  revert M c x. induction d as [|n IH]; intros M c x Sym P Hc Hz.
  { split; [easy|]. unfold det, dot. simpl. ring. }
  destruct P as [Pivot P].
  assert (Pivot' : 0 < M n n + c * x n * x n) by (pose proof (pow2_ge_0 (x n)); nra).
  set (y := fun i => x i + - (x n / M n n) * M n i).
  set (c' := c * M n n / (M n n + c * x n * x n)).
  assert (E : eliminate n (rank_one_update M c x) = rank_one_update (eliminate n M) c' y).
  { extensionality i; extensionality j. unfold eliminate, rank_one_update, y, c'.
    rewrite (Sym i n). field. lra. }
  assert (Row : forall i, (i < S n)%nat -> dot n z (M i) = x i - M i n * z n).
  { intros i Hi. rewrite <- Hz, dot_comm by easy. unfold times, dot. simpl. ring. }
  destruct (IH (eliminate n M) c' y) as [P' D]; auto using symmetric_eliminate.
  - apply div_nonneg; nra.
  - intros i Hi. unfold times. rewrite dot_comm.
    change (eliminate n M i) with (difference (M i) (fun j => M i n / M n n * M n j)).
    rewrite dot_difference, dot_scale, !Row by lia. unfold y. rewrite (Sym i n). field. lra.
  - split; [split; [easy|now rewrite E]|].
    rewrite !det_eliminate, E, D by (unfold rank_one_update; lra).
    change (dot (S n) x z) with (dot n x z + x n * z n).
    unfold y, c', rank_one_update. rewrite !(dot_comm n _ z), dot_linear, Row by lia. field. lra.
Qed.

Definition trace (d : nat) (M : matrix) : R := sum d (fun i => M i i).

(** Each pivot is at most its diagonal entry, and ln lies under its tangent at [m]. *)
Lemma ln_det_le_trace d M m :
  symmetric M -> positive_pivots d M -> 0 < m ->
  ln (det d M) <= INR d * (ln m - 1) + trace d M / m.
Proof.
  intros Sym P Hm. revert M Sym P. induction d as [|n IH]; intros M Sym P.
  { unfold det, trace. simpl. rewrite ln_1. lra. }
  destruct P as [Pivot P]. specialize (IH _ (symmetric_eliminate n M Sym) P).
  rewrite det_eliminate, ln_mult, S_INR by (auto using det_positive; lra).
  pose proof (ln_le_pred (M n n / m) (Rdiv_lt_0_compat _ _ Pivot Hm)) as Tangent.
  rewrite ln_quotient in Tangent by easy.
  assert (trace n (eliminate n M) / m <= trace n M / m).
  { apply Rmult_le_compat_r; [left; now apply Rinv_0_lt_compat|].
    apply sum_le. intros i _. unfold eliminate. rewrite (Sym i n).
    pose proof (div_nonneg _ _ (pow2_ge_0 (M n i)) Pivot). lra. }
  change (trace (S n) M) with (trace n M + M n n). lra.
Qed.
